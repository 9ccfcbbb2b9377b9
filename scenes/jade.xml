<!-- A jade figure, lit from behind. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="26"/>
        <transform name="to_world"><lookat origin="0.4, 1.2, 3.8" target="0, 0.52, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
    </sensor>

    <shape type="ply" id="figure">
        <string name="filename" value="data/figure.ply"/>
        <transform name="to_world"><rotate y="1" angle="15"/></transform>
        <float name="fit" value="1.1"/>
        <bsdf type="subsurface" id="jade">
            <rgb name="color" value="0.08, 0.55, 0.22"/>
            <rgb name="mean_free_path" value="0.02, 0.025, 0.02"/>
            <float name="int_ior" value="1.6"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="rectangle" id="table">
        <transform name="to_world"><scale value="30"/><rotate x="1" angle="-90"/><translate y="-0.002"/></transform>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.1, 0.085, 0.075"/></bsdf>
    </shape>
    <shape type="rectangle" id="back light">
        <transform name="to_world"><scale value="0.7"/><lookat origin="-0.6, 2, -1.8" target="0, 0.5, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="16, 15, 13"/></emitter>
    </shape>
    <shape type="rectangle" id="fill light">
        <transform name="to_world"><scale value="0.8"/><lookat origin="2.6, 2, 1.6" target="0, 0.5, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="3, 3.2, 3.6"/></emitter>
    </shape>
</scene>
