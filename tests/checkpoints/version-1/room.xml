<!-- The checkpoints of this scene must open in every release, and their new samples must agree with the old. -->
<scene version="3.0.0">
    <default name="floor" value="diffuse"/>
    <default name="pattern" value="checkerboard"/>
    <default name="sky" value="constant"/>
    <default name="absorption" value="0"/>
    <sensor type="perspective">
        <float name="fov" value="45"/>
        <transform name="to_world"><lookat origin="0, -3, 2" target="0, 0, 0.3" up="0, 0, 1"/></transform>
        <film type="hdrfilm"><integer name="width" value="20"/><integer name="height" value="12"/></film>
    </sensor>
    <emitter type="$sky"/>
    <shape type="rectangle">
        <transform name="to_world"><scale value="2"/></transform>
        <bsdf type="$floor"><texture type="$pattern" name="reflectance"/></bsdf>
    </shape>
    <shape type="cube">
        <transform name="to_world"><scale value="0.35"/><translate x="-0.6" z="0.4"/></transform>
        <bsdf type="roughplastic"/>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.45"/><translate x="0.5" z="0.5"/></transform>
        <bsdf type="dielectric"/>
        <medium type="homogeneous" name="interior">
            <rgb name="sigma_t" value="1, 2, 4"/>
            <float name="scale" value="$absorption"/>
            <float name="albedo" value="0"/>
        </medium>
    </shape>
    <shape type="disk">
        <transform name="to_world"><rotate x="1" angle="180"/><translate z="2.5"/></transform>
        <emitter type="area"><rgb name="radiance" value="4"/></emitter>
    </shape>
</scene>
