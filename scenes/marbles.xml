<!-- Twelve instances of one set: a lacquered block, a brass marble and a glass one. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="42"/>
        <transform name="to_world"><lookat origin="1.5, 4, 5.5" target="0, 0, -0.6" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="128"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="320"/></film>
    </sensor>
    <emitter type="constant"><rgb name="radiance" value="0.3, 0.35, 0.45"/></emitter>
    <shape type="rectangle" id="lamp">
        <transform name="to_world"><rotate x="1" angle="90"/><translate x="-3" y="6" z="1"/></transform>
        <emitter type="area"><rgb name="radiance" value="28, 25, 20"/></emitter>
    </shape>
    <shape type="rectangle" id="table">
        <transform name="to_world"><scale value="12"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="principled">
            <rgb name="base_color" value="0.45, 0.42, 0.38"/>
            <texture type="checkerboard" name="roughness">
                <rgb name="color0" value="0.25"/>
                <rgb name="color1" value="0.7"/>
                <transform name="to_uv"><scale value="12"/></transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="shapegroup" id="set">
        <shape type="cube">
            <transform name="to_world"><scale value="0.3"/><translate x="-0.4" y="0.301"/></transform>
            <bsdf type="principled"><rgb name="base_color" value="0.6, 0.08, 0.05"/><float name="clearcoat" value="1"/></bsdf>
        </shape>
        <shape type="sphere">
            <transform name="to_world"><scale value="0.3"/><translate x="0.35" y="0.3" z="0.4"/></transform>
            <bsdf type="principled">
                <rgb name="base_color" value="0.9, 0.7, 0.3"/>
                <float name="metallic" value="1"/>
                <float name="roughness" value="0.3"/>
            </bsdf>
        </shape>
        <shape type="sphere">
            <transform name="to_world"><scale value="0.35"/><translate x="0.35" y="0.35" z="-0.4"/></transform>
            <bsdf type="dielectric"/>
        </shape>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="0"/><translate x="-2.55" z="-2.55"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="67"/><translate x="-0.85" z="-2.55"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="134"/><translate x="0.85" z="-2.55"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="201"/><translate x="2.55" z="-2.55"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="268"/><translate x="-2.55" z="-0.85"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="335"/><translate x="-0.85" z="-0.85"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="42"/><translate x="0.85" z="-0.85"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="109"/><translate x="2.55" z="-0.85"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="176"/><translate x="-2.55" z="0.85"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="243"/><translate x="-0.85" z="0.85"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="310"/><translate x="0.85" z="0.85"/></transform>
    </shape>
    <shape type="instance">
        <ref id="set"/>
        <transform name="to_world"><rotate y="1" angle="17"/><translate x="2.55" z="0.85"/></transform>
    </shape>
</scene>
