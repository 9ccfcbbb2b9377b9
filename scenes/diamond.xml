<!-- A round brilliant among small lamps. Its fire is dispersion: in RGB the flashes are white. -->
<scene version="3.0.0">
    <boolean name="spectral" value="true"/>
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="22"/>
        <transform name="to_world"><lookat origin="0.6, 5.6, 4.6" target="0, 0.72, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="1024"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
    </sensor>

    <shape type="obj" id="stone">
        <string name="filename" value="data/diamond.obj"/>
        <boolean name="face_normals" value="true"/>
        <transform name="to_world"><translate y="0.865"/></transform>
        <bsdf type="dielectric" id="diamond"><string name="glass" value="diamond"/></bsdf>
    </shape>
    <shape type="disk" id="cloth">
        <transform name="to_world"><scale value="6"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.004, 0.005, 0.01"/></bsdf>
    </shape>

    <emitter type="constant"><rgb name="radiance" value="0.2"/></emitter>
    <emitter type="area" id="bulb"><spectrum name="radiance" type="d65"><float name="scale" value="25"/></spectrum></emitter>
    <shape type="sphere">
        <point name="center" value="-4, 7, 3"/><float name="radius" value="0.6"/><ref id="bulb"/>
    </shape>
    <shape type="sphere">
        <point name="center" value="3, 8, 1"/><float name="radius" value="0.6"/><ref id="bulb"/>
    </shape>
    <shape type="sphere">
        <point name="center" value="0.5, 7, -4"/><float name="radius" value="0.6"/><ref id="bulb"/>
    </shape>
    <shape type="sphere">
        <point name="center" value="5, 5, 6"/><float name="radius" value="0.6"/><ref id="bulb"/>
    </shape>
    <shape type="sphere">
        <point name="center" value="-2, 4, 8"/><float name="radius" value="0.6"/><ref id="bulb"/>
    </shape>
    <shape type="sphere">
        <point name="center" value="-6, 5, -2"/><float name="radius" value="0.6"/><ref id="bulb"/>
    </shape>
</scene>
