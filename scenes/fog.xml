<!-- A street lamp in fog, over a figure. The camera is in the fog, which has no boundary. -->
<scene version="3.0.0">
    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="45"/>
        <transform name="to_world"><lookat origin="0.5, 1.1, 5.5" target="0, 1.35, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
        <medium type="homogeneous" id="fog">
            <float name="sigma_t" value="0.12"/>
            <float name="albedo" value="0.9"/>
            <phase type="hg"><float name="g" value="0.45"/></phase>
        </medium>
    </sensor>

    <shape type="sphere" id="bulb">
        <point name="center" value="0, 2.42, 0"/>
        <float name="radius" value="0.04"/>
        <emitter type="area"><rgb name="radiance" value="3000, 1900, 850"/></emitter>
    </shape>
    <bsdf type="twosided" id="iron"><bsdf type="diffuse"><float name="reflectance" value="0.08"/></bsdf></bsdf>
    <shape type="cylinder" id="shade">
        <point name="p0" value="0, 2.25, 0"/>
        <point name="p1" value="0, 2.55, 0"/>
        <float name="radius" value="0.13"/>
        <ref id="iron"/>
    </shape>
    <shape type="disk" id="lid">
        <transform name="to_world"><scale value="0.2"/><rotate x="1" angle="90"/><translate y="2.55"/></transform>
        <ref id="iron"/>
    </shape>
    <shape type="cube" id="arm">
        <transform name="to_world"><scale x="0.8" y="0.02" z="0.02"/><translate x="0.75" y="2.58"/></transform>
        <ref id="iron"/>
    </shape>
    <shape type="cube" id="post">
        <transform name="to_world"><scale x="0.04" y="1.35" z="0.04"/><translate x="1.5" y="1.35"/></transform>
        <ref id="iron"/>
    </shape>
    <shape type="ply" id="figure">
        <string name="filename" value="data/figure.ply"/>
        <transform name="to_world"><rotate y="1" angle="25"/></transform>
        <float name="fit" value="1.1"/>
        <bsdf type="roughconductor"><string name="material" value="Cu"/></bsdf>
    </shape>
    <shape type="rectangle" id="street">
        <transform name="to_world"><scale value="60"/><rotate x="1" angle="-90"/></transform>
        <bsdf type="roughplastic"><float name="diffuse_reflectance" value="0.15"/></bsdf>
    </shape>
    <emitter type="point" id="far lamp">
        <point name="position" value="-4, 2.5, -6"/>
        <rgb name="intensity" value="2, 3.5, 7"/>
    </emitter>
</scene>
