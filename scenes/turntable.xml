<!-- A figure on a turntable, under three named lights. A turn has the frames 0 to 11. -->
<scene version="3.0.0">
    <default name="frame" value="0"/>

    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="32"/>
        <transform name="to_world"><lookat origin="0, 2.8, 7" target="0, 0.85, 0" up="0, 1, 0"/></transform>
        <!-- The keyframes below count time in frames. -->
        <float name="shutter_open" value="$frame"/>
        <float name="shutter_close" value="$frame"/>
        <sampler type="sobol"><integer name="sample_count" value="64"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
    </sensor>

    <shape type="ply" id="figure">
        <string name="filename" value="data/figure.ply"/>
        <float name="fit" value="2"/>
        <animation name="to_world">
            <transform time="0"/>
            <transform time="4"><rotate y="1" angle="120"/></transform>
            <transform time="8"><rotate y="1" angle="240"/></transform>
            <transform time="12"/>
        </animation>
        <bsdf type="roughplastic" id="glaze"><rgb name="diffuse_reflectance" value="0.6, 0.55, 0.5"/></bsdf>
    </shape>
    <shape type="sphere" id="ball">
        <animation name="to_world">
            <transform time="0"/>
            <transform time="4"><rotate y="1" angle="120"/></transform>
            <transform time="8"><rotate y="1" angle="240"/></transform>
            <transform time="12"/>
        </animation>
        <point name="center" x="1.1" y="0.3" z="0.9"/>
        <float name="radius" value="0.3"/>
        <bsdf type="roughconductor" id="gold"><string name="material" value="Au"/><float name="alpha" value="0.3"/></bsdf>
    </shape>
    <shape type="disk" id="table">
        <transform name="to_world"><scale value="1.85"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="diffuse" id="felt"><rgb name="reflectance" value="0.2"/></bsdf>
    </shape>

    <shape type="rectangle" id="key">
        <transform name="to_world"><lookat origin="-4, 5, 3.5" target="0, 1, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="34, 31, 26"/></emitter>
    </shape>
    <shape type="rectangle" id="rim">
        <transform name="to_world"><scale x="0.4" y="1.5"/><lookat origin="5, 2.5, -2" target="0, 1, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="22, 25, 30"/></emitter>
    </shape>
    <emitter type="constant" id="sky"><rgb name="radiance" value="0.1, 0.12, 0.16"/></emitter>
</scene>
