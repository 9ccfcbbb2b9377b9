<!-- Inside a glowing box of albedo 1/2, radiance is 2. The checkpoint beside this file must open in every release. -->
<scene version="3.0.0">
    <default name="glow" value="5"/>
    <sensor type="perspective">
        <float name="fov" value="60"/>
        <transform name="to_world"><lookat origin="0.1, 0.2, 0.3" target="0, 0, 0" up="0, 1, 0"/></transform>
        <film type="hdrfilm"><integer name="width" value="18"/><integer name="height" value="6"/></film>
    </sensor>
    <shape type="obj">
        <string name="filename" value="box.obj"/>
        <boolean name="face_normals" value="true"/>
        <transform name="to_world"><rotate y="1" angle="20"/></transform>
        <bsdf type="diffuse"/>
        <emitter type="area"><rgb name="radiance" value="$glow"/></emitter>
    </shape>
</scene>
