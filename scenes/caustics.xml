<!-- A glass figure under a small lamp. Any mesh fits: -D mesh=statue.ply, with -D tilt=-90 if its z is up. -->
<scene version="3.0.0">
    <default name="mesh" value="data/figure.ply"/>
    <default name="type" value="ply"/>
    <default name="tilt" value="0"/>
    <default name="turn" value="25"/>

    <integrator type="bdpt"/>
    <sensor type="perspective">
        <float name="fov" value="33"/>
        <transform name="to_world"><lookat origin="0.6, 2.6, 4.2" target="0.5, 0.2, 0.1" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="64"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="320"/></film>
    </sensor>

    <shape type="$type" id="figure">
        <string name="filename" value="$mesh"/>
        <transform name="to_world"><rotate x="1" angle="$tilt"/><rotate y="1" angle="$turn"/></transform>
        <float name="fit" value="1.1"/>
        <bsdf type="dielectric" id="glass"/>
    </shape>
    <shape type="rectangle" id="floor">
        <transform name="to_world"><scale value="8"/><rotate x="1" angle="-90"/><translate y="-0.002"/></transform>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.7, 0.66, 0.6"/></bsdf>
    </shape>
    <shape type="disk" id="lamp">
        <transform name="to_world"><scale value="0.025"/><lookat origin="-1.5, 1.9, -0.8" target="0, 0.4, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="6200, 5800, 5100"/></emitter>
    </shape>
</scene>
