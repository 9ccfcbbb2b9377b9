<!-- One figure under two lamps that look alike: daylight on the left, and on the right three narrow bands with no red. -->
<scene version="3.0.0">
    <boolean name="spectral" value="true"/>
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="33"/>
        <transform name="to_world"><lookat origin="0, 1.1, 6.2" target="0, 0.9, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
    </sensor>

    <shape type="shapegroup" id="figure">
        <shape type="ply">
            <string name="filename" value="data/figure.ply"/>
            <float name="fit" value="1.25"/>
            <bsdf type="roughplastic" id="paint">
                <spectrum name="diffuse_reflectance" value="360:0.04, 575:0.04, 590:0.08, 615:0.85, 830:0.9"/>
            </bsdf>
        </shape>
    </shape>
    <shape type="instance"><ref id="figure"/><transform name="to_world"><translate x="-0.9"/></transform></shape>
    <shape type="instance"><ref id="figure"/><transform name="to_world"><translate x="0.9"/></transform></shape>

    <shape type="sphere">
        <point name="center" value="-0.9, 1.85, 0.9"/>
        <float name="radius" value="0.14"/>
        <emitter type="area"><spectrum name="radiance" type="d65"><float name="scale" value="100"/></spectrum></emitter>
    </shape>
    <shape type="sphere">
        <point name="center" value="0.9, 1.85, 0.9"/>
        <float name="radius" value="0.14"/>
        <emitter type="area">
            <spectrum name="radiance" value="440:0, 450:472, 460:0, 480:0, 490:683, 500:0, 565:0, 575:991, 585:0"/>
        </emitter>
    </shape>

    <bsdf type="twosided" id="grey"><bsdf type="diffuse"><rgb name="reflectance" value="0.5"/></bsdf></bsdf>
    <shape type="rectangle" id="floor">
        <transform name="to_world"><scale value="6"/><rotate x="1" angle="-90"/></transform>
        <ref id="grey"/>
    </shape>
    <shape type="rectangle" id="wall">
        <transform name="to_world"><scale value="6"/><translate z="-1"/></transform>
        <ref id="grey"/>
    </shape>
    <shape type="rectangle" id="partition">
        <transform name="to_world"><scale x="2" y="4"/><rotate y="1" angle="90"/><translate z="1"/></transform>
        <ref id="grey"/>
    </shape>
</scene>
