<!-- A ball in a studio. Try: -D material=roughdielectric -->
<scene version="3.0.0">
    <default name="material" value="roughplastic"/>
    <bsdf type="$material" id="material"/>

    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="30"/>
        <transform name="to_world"><lookat origin="0, 2.6, 6" target="0, 0.95, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="64"/></sampler>
        <film type="hdrfilm"><integer name="width" value="400"/><integer name="height" value="400"/></film>
    </sensor>

    <shape type="sphere" id="ball">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate y="1.15"/></transform>
        <ref id="material"/>
    </shape>
    <shape type="cylinder">
        <transform name="to_world"><scale x="0.75" y="0.75" z="0.15"/><rotate x="1" angle="-90"/></transform>
        <ref id="stand"/>
    </shape>
    <shape type="disk">
        <transform name="to_world"><scale value="0.75"/><rotate x="1" angle="-90"/><translate y="0.149"/></transform>
        <ref id="stand"/>
    </shape>
    <bsdf type="diffuse" id="stand"><rgb name="reflectance" value="0.08"/></bsdf>
    <shape type="rectangle">
        <transform name="to_world"><scale value="40"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="diffuse">
            <texture type="checkerboard" name="reflectance">
                <transform name="to_uv"><scale value="70"/></transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="rectangle" id="key">
        <transform name="to_world"><scale x="1.5" y="1.1"/><lookat origin="-4, 5.5, 3.5" target="0, 1, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="17, 16, 14.5"/></emitter>
    </shape>
    <shape type="rectangle" id="rim">
        <transform name="to_world"><scale x="0.4" y="1.6"/><lookat origin="5, 3, -2" target="0, 1, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="9, 10, 12"/></emitter>
    </shape>
    <emitter type="constant"><rgb name="radiance" value="0.25, 0.28, 0.33"/></emitter>
</scene>
