<!-- Red paint under a clear coat. A layer of dust lies on the squares of one colour of a checkerboard. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="32"/>
        <transform name="to_world"><lookat origin="0, 2.6, 5.4" target="0, 0.95, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
    </sensor>

    <shape type="sphere" id="ball">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate y="1"/></transform>
        <bsdf type="layered" id="paint">
            <bsdf type="layer" id="dust">
                <texture type="checkerboard" name="thickness">
                    <float name="color0" value="0"/>
                    <float name="color1" value="0.35"/>
                    <transform name="to_uv"><scale x="4" y="2"/></transform>
                </texture>
                <rgb name="sigma_s" value="0.9, 0.82, 0.68"/>
                <rgb name="sigma_a" value="0.1, 0.18, 0.32"/>
                <float name="g" value="0.2"/>
            </bsdf>
            <bsdf type="dielectric"/>
            <bsdf type="diffuse"><rgb name="reflectance" value="0.6, 0.03, 0.03"/></bsdf>
        </bsdf>
    </shape>
    <shape type="rectangle" id="floor">
        <transform name="to_world"><scale value="30"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="diffuse"><float name="reflectance" value="0.25"/></bsdf>
    </shape>
    <shape type="rectangle" id="lamp">
        <transform name="to_world"><scale x="1.6" y="1.1"/><lookat origin="-3, 4.5, 2.5" target="0, 1, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="9"/></emitter>
    </shape>
    <emitter type="constant"><rgb name="radiance" value="0.1, 0.12, 0.15"/></emitter>
</scene>
