<!-- A pearl in its shell. Nothing is painted: the colours are interference in stacks of platelets, under a clear coat. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="thinlens">
        <float name="fov" value="35"/>
        <float name="aperture_radius" value="0.07"/>
        <float name="focus_distance" value="10.2"/>
        <transform name="to_world"><lookat origin="2.8, 5.2, 10.2" target="0, 0.9, 1.3" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="880"/><integer name="height" value="660"/></film>
    </sensor>

    <bsdf type="layered" id="nacre">
        <bsdf type="dielectric"><float name="int_ior" value="1.35"/></bsdf>
        <bsdf type="thinfilm">
            <string name="thickness" value="300, 90, 300, 90, 300, 90, 300"/>
            <string name="film_eta" value="1.68, 1.3, 1.68, 1.3, 1.68, 1.3, 1.68"/>
            <texture type="mesh_attribute" name="thickness_scale"><string name="name" value="vertex_thickness"/></texture>
            <bsdf type="roughdielectric">
                <string name="distribution" value="ggx"/>
                <float name="alpha" value="0.09"/>
                <float name="int_ior" value="1.5"/>
            </bsdf>
        </bsdf>
        <bsdf type="composite">
            <string name="weights" value="0.5, 0.5"/>
            <bsdf type="diffuse"><rgb name="reflectance" value="0.5, 0.55, 0.68"/></bsdf>
            <bsdf type="ggx"><rgb name="reflectance" value="0.6, 0.66, 0.78"/></bsdf>
        </bsdf>
    </bsdf>
    <shape type="ply" id="lower">
        <string name="filename" value="data/shell.ply"/>
        <ref id="nacre"/>
    </shape>
    <shape type="ply" id="upper">
        <string name="filename" value="data/shell.ply"/>
        <transform name="to_world"><scale x="0.97" y="0.7" z="0.85"/><rotate z="1" angle="180"/><rotate x="1" angle="-72"/></transform>
        <ref id="nacre"/>
    </shape>

    <shape type="sphere" id="pearl">
        <point name="center" value="0, -0.3, 1.9"/>
        <float name="radius" value="0.6"/>
        <bsdf type="layered">
            <bsdf type="dielectric"><float name="int_ior" value="1.53"/></bsdf>
            <bsdf type="thinfilm">
                <string name="thickness" value="330, 70, 345, 70, 360"/>
                <string name="film_eta" value="1.9, 1.3, 1.9, 1.3, 1.9"/>
                <bsdf type="roughdielectric">
                    <string name="distribution" value="ggx"/>
                    <float name="alpha" value="0.04"/>
                    <float name="int_ior" value="1.7"/>
                </bsdf>
            </bsdf>
            <bsdf type="composite">
                <string name="weights" value="0.55, 0.45"/>
                <bsdf type="diffuse"><rgb name="reflectance" value="0.97, 0.96, 0.97"/></bsdf>
                <bsdf type="ggx"><float name="alpha" value="0.06"/></bsdf>
            </bsdf>
        </bsdf>
    </shape>

    <shape type="disk" id="floor">
        <transform name="to_world"><scale value="60"/><rotate x="1" angle="-90"/><translate y="-0.97"/></transform>
        <bsdf type="orennayar"><rgb name="reflectance" value="0.008, 0.014, 0.026"/></bsdf>
    </shape>
    <shape type="disk" id="key">
        <transform name="to_world"><scale value="3"/><lookat origin="-5, 7, 8" target="0, 0, 2" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="5, 4.8, 4.6"/></emitter>
    </shape>
    <shape type="rectangle" id="fill">
        <transform name="to_world"><scale x="2" y="3"/><lookat origin="8, 4, 5" target="0, 0, 2" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="2.6, 2.8, 3.2"/></emitter>
    </shape>
    <shape type="rectangle" id="top">
        <transform name="to_world"><scale x="4" y="1.6"/><lookat origin="-1, 9, 2.5" target="0, 0, 2" up="0, 0, 1"/></transform>
        <emitter type="area"><rgb name="radiance" value="3.5"/></emitter>
    </shape>
    <shape type="rectangle" id="front">
        <transform name="to_world"><scale x="4" y="0.9"/><lookat origin="-1.5, 0.6, 11" target="0, 1.5, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="3.5"/></emitter>
    </shape>
    <emitter type="constant"><rgb name="radiance" value="0.3, 0.32, 0.36"/></emitter>
</scene>
