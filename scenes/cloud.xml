<!-- A cloud under a sky. It is the camera's medium, so it needs no shape. Another grid fits: -D grid=cloud.vdb. -->
<scene version="3.0.0">
    <default name="grid" value="data/cloud.vol"/>

    <integrator type="mis"/>
    <sensor type="perspective">
        <float name="fov" value="34"/>
        <transform name="to_world"><lookat origin="0.3, -0.5, 4.2" target="0, 0.05, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="256"/></sampler>
        <film type="hdrfilm"><integer name="width" value="480"/><integer name="height" value="360"/></film>
        <medium type="heterogeneous" id="cloud">
            <volume type="gridvolume" name="sigma_t">
                <string name="filename" value="$grid"/>
                <boolean name="use_grid_bbox" value="true"/>
            </volume>
            <float name="scale" value="40"/>
            <float name="albedo" value="1"/>
            <phase type="hg"><float name="g" value="0.5"/></phase>
        </medium>
    </sensor>

    <emitter type="constant" id="sky"><rgb name="radiance" value="0.12, 0.25, 0.55"/></emitter>
    <emitter type="directional" id="sun">
        <vector name="direction" value="-1, -0.9, -0.45"/>
        <rgb name="irradiance" value="3.6, 3.1, 2.3"/>
    </emitter>
</scene>
