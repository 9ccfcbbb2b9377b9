<!-- A pool under a small lamp. The caustic on its floor is seen through the water, and another lies on the wall. -->
<scene version="3.0.0">
    <integrator type="vcm"/>
    <sensor type="perspective">
        <float name="fov" value="50"/>
        <transform name="to_world"><lookat origin="0.9, 1.9, 3.1" target="0, 0.15, -0.2" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="64"/></sampler>
        <film type="hdrfilm"><integer name="width" value="420"/><integer name="height" value="280"/></film>
    </sensor>

    <bsdf type="diffuse" id="tiles"><rgb name="reflectance" value="0.25, 0.6, 0.7"/></bsdf>
    <bsdf type="roughplastic" id="deck"><rgb name="diffuse_reflectance" value="0.5, 0.45, 0.38"/></bsdf>
    <bsdf type="diffuse" id="plaster"><rgb name="reflectance" value="0.7"/></bsdf>
    <shape type="ply" id="water">
        <string name="filename" value="data/water.ply"/>
        <transform name="to_world"><scale x="1.02" y="1" z="1.02"/><translate y="-0.1"/></transform>
        <bsdf type="dielectric"><string name="int_ior" value="water"/></bsdf>
    </shape>
    <shape type="cube"><transform name="to_world"><scale value="1.1, 0.05, 1.1"/><translate value="0, -0.75, 0"/></transform><ref id="tiles"/></shape>
    <shape type="cube"><transform name="to_world"><scale value="1, 0.4, 3"/><translate value="-2, -0.4, 0"/></transform><ref id="deck"/></shape>
    <shape type="cube"><transform name="to_world"><scale value="1, 0.4, 3"/><translate value="2, -0.4, 0"/></transform><ref id="deck"/></shape>
    <shape type="cube"><transform name="to_world"><scale value="1, 0.4, 1"/><translate value="0, -0.4, 2"/></transform><ref id="deck"/></shape>
    <shape type="cube"><transform name="to_world"><scale value="1, 0.4, 1"/><translate value="0, -0.4, -2"/></transform><ref id="deck"/></shape>
    <shape type="cube"><transform name="to_world"><scale value="3, 1.2, 0.05"/><translate value="0, 1.2, -1.4"/></transform><ref id="plaster"/></shape>

    <emitter type="spot" id="lamp">
        <transform name="to_world"><lookat origin="-0.8, 2, 2" target="0, 0, 0" up="0, 1, 0"/></transform>
        <float name="cutoff_angle" value="32"/>
        <rgb name="intensity" value="30, 28, 24"/>
    </emitter>
</scene>
