<!-- Daylight from a slit skims the floor, and a prism of dense flint glass fans it out. -->
<scene version="3.0.0">
    <boolean name="spectral" value="true"/>
    <integrator type="bdpt"/>
    <sensor type="perspective">
        <float name="fov" value="42"/>
        <transform name="to_world"><lookat origin="3.4, 3.9, 6.4" target="1.15, 0.1, 0.55" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
    </sensor>

    <shape type="obj" id="prism">
        <string name="filename" value="data/prism.obj"/>
        <boolean name="face_normals" value="true"/>
        <transform name="to_world"><scale value="1.3"/><translate y="-0.01"/></transform>
        <bsdf type="dielectric" id="glass"><string name="glass" value="SF11"/></bsdf>
    </shape>
    <shape type="rectangle" id="floor">
        <transform name="to_world"><scale value="30"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.03"/></bsdf>
    </shape>

    <!-- The lamp and the slit are placed along -x, and turned to meet the glass near its least deviation. -->
    <emitter type="spot" id="lamp">
        <spectrum name="intensity" type="d65"><float name="scale" value="300000"/></spectrum>
        <float name="cutoff_angle" value="2.6"/>
        <float name="beam_width" value="2.5"/>
        <transform name="to_world">
            <lookat origin="-12, 1.2, 0" target="0, 0, 0" up="0, 1, 0"/>
            <rotate y="1" angle="33"/><translate x="-0.33" z="-0.18"/>
        </transform>
    </emitter>
    <bsdf type="diffuse" id="black"><rgb name="reflectance" value="0"/></bsdf>
    <shape type="rectangle">
        <transform name="to_world">
            <scale x="0.3" y="0.5"/><rotate y="1" angle="90"/><translate x="-8" y="0.9" z="0.312"/>
            <rotate y="1" angle="33"/><translate x="-0.33" z="-0.18"/>
        </transform>
        <ref id="black"/>
    </shape>
    <shape type="rectangle">
        <transform name="to_world">
            <scale x="0.3" y="0.5"/><rotate y="1" angle="90"/><translate x="-8" y="0.9" z="-0.312"/>
            <rotate y="1" angle="33"/><translate x="-0.33" z="-0.18"/>
        </transform>
        <ref id="black"/>
    </shape>
    <emitter type="constant"><rgb name="radiance" value="0.5"/></emitter>
</scene>
