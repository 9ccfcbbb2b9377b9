<!-- Every model, in rows of seven from the top left. Each ball has its model's name as its id, which `nacre probe` shows. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="23.5"/>
        <transform name="to_world"><lookat origin="0, 36, 27" target="0, 0.6, 0.5" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="128"/></sampler>
        <film type="hdrfilm"><integer name="width" value="900"/><integer name="height" value="620"/></film>
    </sensor>

    <shape type="sphere" id="diffuse">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-6.9, 1, -5.6"/></transform>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.75, 0.35, 0.2"/></bsdf>
    </shape>
    <shape type="sphere" id="orennayar">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-4.6, 1, -5.6"/></transform>
        <bsdf type="orennayar">
            <float name="roughness" value="1"/><rgb name="reflectance" value="0.75, 0.35, 0.2"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="roughdiffuse">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-2.3, 1, -5.6"/></transform>
        <bsdf type="roughdiffuse">
            <float name="alpha" value="1"/><rgb name="reflectance" value="0.75, 0.35, 0.2"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="plastic">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="0, 1, -5.6"/></transform>
        <bsdf type="plastic"><rgb name="diffuse_reflectance" value="0.1, 0.25, 0.6"/></bsdf>
    </shape>
    <shape type="sphere" id="roughplastic">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="2.3, 1, -5.6"/></transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.1, 0.25, 0.6"/><float name="alpha" value="0.2"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="ashikhminshirley">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="4.6, 1, -5.6"/></transform>
        <bsdf type="ashikhminshirley">
            <rgb name="diffuse_reflectance" value="0.1, 0.4, 0.15"/>
            <float name="exponent_u" value="1000"/>
            <float name="exponent_v" value="20"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="principled">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="6.9, 1, -5.6"/></transform>
        <bsdf type="principled">
            <rgb name="base_color" value="0.6, 0.05, 0.08"/>
            <float name="metallic" value="0.6"/>
            <float name="clearcoat" value="1"/>
            <float name="clearcoat_gloss" value="0.8"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="mirror">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-6.9, 1, -2.8"/></transform>
        <bsdf type="mirror"><float name="reflectance" value="0.9"/></bsdf>
    </shape>
    <shape type="sphere" id="phong">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-4.6, 1, -2.8"/></transform>
        <bsdf type="phong"><float name="exponent" value="60"/></bsdf>
    </shape>
    <shape type="sphere" id="blinnphong">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-2.3, 1, -2.8"/></transform>
        <bsdf type="blinnphong"><float name="exponent" value="200"/></bsdf>
    </shape>
    <shape type="sphere" id="ward">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="0, 1, -2.8"/></transform>
        <bsdf type="ward"><float name="alpha_u" value="0.05"/><float name="alpha_v" value="0.35"/></bsdf>
    </shape>
    <shape type="sphere" id="lafortune">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="2.3, 1, -2.8"/></transform>
        <bsdf type="lafortune">
            <rgb name="reflectance" value="3, 2.6, 2"/>
            <float name="cz" value="0.96"/>
            <float name="exponent" value="30"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="htsg">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="4.6, 1, -2.8"/></transform>
        <bsdf type="htsg">
            <float name="sigma0" value="0.06"/>
            <float name="tau" value="1.2"/>
            <rgb name="eta" value="0.2, 0.92, 1.1"/>
            <rgb name="k" value="3.91, 2.45, 2.14"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="torrancesparrow">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="6.9, 1, -2.8"/></transform>
        <bsdf type="torrancesparrow">
            <rgb name="eta" value="0.2, 0.92, 1.1"/><rgb name="k" value="3.91, 2.45, 2.14"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="cooktorrance">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-6.9, 1, 0"/></transform>
        <bsdf type="cooktorrance">
            <rgb name="eta" value="0.14, 0.37, 1.44"/><rgb name="k" value="3.98, 2.39, 1.6"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="ggx">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-4.6, 1, 0"/></transform>
        <bsdf type="ggx">
            <float name="alpha" value="0.6"/>
            <rgb name="eta" value="0.14, 0.37, 1.44"/>
            <rgb name="k" value="3.98, 2.39, 1.6"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="ggx-multiscatter">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-2.3, 1, 0"/></transform>
        <bsdf type="ggx">
            <float name="alpha" value="0.6"/>
            <boolean name="multiscatter" value="true"/>
            <rgb name="eta" value="0.14, 0.37, 1.44"/>
            <rgb name="k" value="3.98, 2.39, 1.6"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="gtr">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="0, 1, 0"/></transform>
        <bsdf type="gtr">
            <float name="alpha" value="0.05"/>
            <float name="gamma" value="1.3"/>
            <rgb name="eta" value="0.14, 0.37, 1.44"/>
            <rgb name="k" value="3.98, 2.39, 1.6"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="conductor">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="2.3, 1, 0"/></transform>
        <bsdf type="conductor"><string name="material" value="Au"/></bsdf>
    </shape>
    <shape type="sphere" id="roughconductor">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="4.6, 1, 0"/></transform>
        <bsdf type="roughconductor"><string name="material" value="Cu"/></bsdf>
    </shape>
    <shape type="sphere" id="composite">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="6.9, 1, 0"/></transform>
        <bsdf type="composite">
            <string name="weights" value="0.6, 0.3, 0.1"/>
            <bsdf type="diffuse"><rgb name="reflectance" value="0.3, 0.1, 0.5"/></bsdf>
            <bsdf type="ggx"><float name="alpha" value="0.3"/></bsdf>
            <bsdf type="mirror"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="dielectric">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-6.9, 1, 2.8"/></transform>
        <bsdf type="dielectric"/>
    </shape>
    <shape type="sphere" id="roughdielectric">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-4.6, 1, 2.8"/></transform>
        <bsdf type="roughdielectric"><float name="alpha" value="0.15"/></bsdf>
    </shape>
    <shape type="sphere" id="phongbtdf">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-2.3, 1, 2.8"/></transform>
        <bsdf type="phongbtdf"><float name="exponent" value="400"/></bsdf>
    </shape>
    <shape type="sphere" id="thindielectric">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="0, 1, 2.8"/></transform>
        <bsdf type="thindielectric"/>
    </shape>
    <shape type="sphere" id="difftrans">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="2.3, 1, 2.8"/></transform>
        <bsdf type="difftrans"><rgb name="transmittance" value="0.7, 0.9, 0.6"/></bsdf>
    </shape>
    <shape type="sphere" id="principledthin">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="4.6, 1, 2.8"/></transform>
        <bsdf type="principledthin">
            <rgb name="base_color" value="0.3, 0.6, 0.1"/><float name="diff_trans" value="1"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="measured">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="6.9, 1, 2.8"/></transform>
        <bsdf type="measured"><string name="filename" value="data/shade.xml"/></bsdf>
    </shape>
    <shape type="sphere" id="thinfilm">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-6.9, 1, 5.6"/></transform>
        <bsdf type="thinfilm">
            <float name="thickness" value="230"/><float name="film_eta" value="2.4"/>
            <bsdf type="ggx">
                <float name="alpha" value="0.1"/>
                <float name="eta" value="2.9"/>
                <float name="k" value="3"/>
            </bsdf>
        </bsdf>
    </shape>
    <shape type="sphere" id="bubble">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-4.6, 1, 5.6"/></transform>
        <bsdf type="thinfilm">
            <float name="thickness" value="420"/>
            <bsdf type="dielectric"><float name="int_ior" value="1"/><float name="ext_ior" value="1"/></bsdf>
        </bsdf>
    </shape>
    <shape type="sphere" id="layered">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="-2.3, 1, 5.6"/></transform>
        <bsdf type="layered">
            <bsdf type="layer">
                <rgb name="sigma_a" value="0.05, 0.9, 1.2"/>
                <bsdf type="dielectric"/>
            </bsdf>
            <bsdf type="ggx"><float name="alpha" value="0.25"/></bsdf>
        </bsdf>
    </shape>
    <shape type="sphere" id="glowing">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="0, 1, 5.6"/></transform>
        <bsdf type="layered">
            <bsdf type="layer">
                <rgb name="sigma_a" value="0.1, 0.5, 1.5"/>
                <bsdf type="dielectric"/>
            </bsdf>
            <bsdf type="layer">
                <bsdf type="diffuse"/>
                <emitter type="area"><rgb name="radiance" value="3"/></emitter>
            </bsdf>
        </bsdf>
    </shape>
    <shape type="sphere" id="blendbsdf">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="2.3, 1, 5.6"/></transform>
        <bsdf type="blendbsdf">
            <texture type="checkerboard" name="weight">
                <rgb name="color0" value="0"/><rgb name="color1" value="1"/>
                <transform name="to_uv"><scale x="8" y="4"/></transform>
            </texture>
            <bsdf type="diffuse"><rgb name="reflectance" value="0.75, 0.35, 0.2"/></bsdf>
            <bsdf type="conductor"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="mask">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="4.6, 1, 5.6"/></transform>
        <bsdf type="mask">
            <texture type="checkerboard" name="opacity">
                <rgb name="color0" value="0"/><rgb name="color1" value="1"/>
                <transform name="to_uv"><scale x="8" y="4"/></transform>
            </texture>
            <bsdf type="twosided"><bsdf type="diffuse"><float name="reflectance" value="0.8"/></bsdf></bsdf>
        </bsdf>
    </shape>
    <shape type="sphere" id="normalmap">
        <transform name="to_world"><rotate x="1" angle="-90"/><translate value="6.9, 1, 5.6"/></transform>
        <bsdf type="normalmap">
            <texture type="checkerboard" name="normalmap">
                <rgb name="color0" value="0.7, 0.5, 0.95"/><rgb name="color1" value="0.3, 0.5, 0.95"/>
                <transform name="to_uv"><scale x="8" y="4"/></transform>
            </texture>
            <bsdf type="roughconductor"><string name="material" value="Al"/></bsdf>
        </bsdf>
    </shape>

    <shape type="rectangle" id="floor">
        <transform name="to_world"><scale value="40"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="diffuse">
            <texture type="checkerboard" name="reflectance"><transform name="to_uv"><scale value="50"/></transform></texture>
        </bsdf>
    </shape>
    <shape type="rectangle" id="key">
        <transform name="to_world"><scale x="7" y="5"/><lookat origin="-18, 28, 10" target="0, 0, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="17, 16, 14.5"/></emitter>
    </shape>
    <emitter type="constant"><rgb name="radiance" value="0.3, 0.33, 0.38"/></emitter>
</scene>
