<!-- A box after the one that Goral, Torrance, Greenberg and Battaile measured at Cornell. -->
<scene version="3.0.0">
    <default name="spp" value="64"/>
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="38"/>
        <transform name="to_world"><lookat origin="0, 0, 3.9" target="0, 0, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="$spp"/></sampler>
        <film type="hdrfilm"><integer name="width" value="400"/><integer name="height" value="400"/></film>
    </sensor>

    <bsdf type="diffuse" id="white"><rgb name="reflectance" value="0.73, 0.71, 0.68"/></bsdf>
    <bsdf type="diffuse" id="red"><rgb name="reflectance" value="0.63, 0.06, 0.05"/></bsdf>
    <bsdf type="diffuse" id="green"><rgb name="reflectance" value="0.14, 0.45, 0.09"/></bsdf>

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
        <ref id="green"/>
    </shape>
    <shape type="rectangle" id="lamp">
        <transform name="to_world"><scale x="0.24" y="0.19"/><rotate x="1" angle="90"/><translate y="0.995"/></transform>
        <ref id="white"/>
        <emitter type="area"><rgb name="radiance" value="18, 14, 8"/></emitter>
    </shape>
    <shape type="cube" id="tall">
        <transform name="to_world"><scale x="0.3" y="0.6" z="0.3"/><rotate y="1" angle="18"/><translate x="-0.33" y="-0.4" z="-0.3"/></transform>
        <ref id="white"/>
    </shape>
    <shape type="cube" id="short">
        <transform name="to_world"><scale value="0.3"/><rotate y="1" angle="-17"/><translate x="0.33" y="-0.7" z="0.37"/></transform>
        <ref id="white"/>
    </shape>
</scene>
