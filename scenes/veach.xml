<!-- Veach's plates: nee is best for the small lamps in the rough plates, naive for the opposite, and mis for both. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="38"/>
        <transform name="to_world"><lookat origin="0, 2, 15" target="0, -2, 2.5" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="64"/></sampler>
        <film type="hdrfilm"><integer name="width" value="600"/><integer name="height" value="400"/></film>
    </sensor>

    <bsdf type="diffuse" id="grey"><rgb name="reflectance" value="0.4"/></bsdf>

    <shape type="rectangle">
        <transform name="to_world"><scale value="20"/><rotate x="1" angle="-90"/><translate y="-4.2"/></transform>
        <ref id="grey"/>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale value="20"/><translate z="-2"/></transform>
        <ref id="grey"/>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale x="4" y="0.55"/><rotate x="1" angle="-57.0"/><translate y="-1.75" z="0.3"/></transform>
        <bsdf type="roughconductor">
            <float name="alpha" value="0.01"/><rgb name="specular_reflectance" value="0.35"/>
        </bsdf>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale x="4" y="0.55"/><rotate x="1" angle="-67.8"/><translate y="-2.7" z="1.35"/></transform>
        <bsdf type="roughconductor">
            <float name="alpha" value="0.03"/><rgb name="specular_reflectance" value="0.35"/>
        </bsdf>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale x="4" y="0.55"/><rotate x="1" angle="-75.6"/><translate y="-3.35" z="2.6"/></transform>
        <bsdf type="roughconductor">
            <float name="alpha" value="0.08"/><rgb name="specular_reflectance" value="0.35"/>
        </bsdf>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale x="4" y="0.55"/><rotate x="1" angle="-82.2"/><translate y="-3.75" z="4"/></transform>
        <bsdf type="roughconductor">
            <float name="alpha" value="0.2"/><rgb name="specular_reflectance" value="0.35"/>
        </bsdf>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.033"/><translate x="-3.75"/></transform>
        <emitter type="area"><rgb name="radiance" value="900, 350, 300"/></emitter>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.1"/><translate x="-1.25"/></transform>
        <emitter type="area"><rgb name="radiance" value="100, 90, 30"/></emitter>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.3"/><translate x="1.25"/></transform>
        <emitter type="area"><rgb name="radiance" value="3.5, 11, 4"/></emitter>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.9"/><translate x="3.75"/></transform>
        <emitter type="area"><rgb name="radiance" value="0.45, 0.6, 1.4"/></emitter>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.5"/><translate x="10" y="10" z="4"/></transform>
        <emitter type="area"><rgb name="radiance" value="500"/></emitter>
    </shape>
</scene>
