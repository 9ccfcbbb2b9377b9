<!-- A mirror ball and a glass ball with its caustic, after Kevin Beason's smallpt. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="38"/>
        <transform name="to_world"><lookat origin="0, 0, 3.9" target="0, 0, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="400"/><integer name="height" value="400"/></film>
    </sensor>

    <bsdf type="diffuse" id="white"><rgb name="reflectance" value="0.75"/></bsdf>
    <bsdf type="diffuse" id="red"><rgb name="reflectance" value="0.75, 0.25, 0.25"/></bsdf>
    <bsdf type="diffuse" id="blue"><rgb name="reflectance" value="0.25, 0.25, 0.75"/></bsdf>

    <shape type="rectangle" id="floor">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate y="-1"/></transform>
        <ref id="white"/>
    </shape>
    <shape type="rectangle" id="ceiling">
        <transform name="to_world"><rotate x="1" angle="90"/><translate y="1"/></transform>
        <ref id="white"/>
    </shape>
    <shape type="rectangle" id="back">
        <transform name="to_world"><translate z="-1"/></transform>
        <ref id="white"/>
    </shape>
    <shape type="rectangle" id="left">
        <transform name="to_world"><rotate y="1" angle="90"/><translate x="-1"/></transform>
        <ref id="red"/>
    </shape>
    <shape type="rectangle" id="right">
        <transform name="to_world"><rotate y="1" angle="-90"/><translate x="1"/></transform>
        <ref id="blue"/>
    </shape>
    <shape type="disk" id="lamp">
        <transform name="to_world"><scale value="0.38"/><rotate x="1" angle="90"/><translate y="0.995"/></transform>
        <emitter type="area"><rgb name="radiance" value="9"/></emitter>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.36"/><translate x="-0.47" y="-0.64" z="-0.3"/></transform>
        <bsdf type="conductor" id="mirror"/>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.36"/><translate x="0.47" y="-0.64" z="0.35"/></transform>
        <bsdf type="dielectric" id="glass"><float name="int_ior" value="1.5"/></bsdf>
    </shape>
</scene>
