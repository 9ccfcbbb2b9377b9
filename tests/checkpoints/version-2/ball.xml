<scene version="3.0.0">
    <sensor type="perspective">
        <float name="fov" value="35"/>
        <transform name="to_world"><lookat origin="0, 3, 7" target="0, 0.8, 0" up="0, 1, 0"/></transform>
        <film type="hdrfilm"><integer name="width" value="18"/><integer name="height" value="10"/></film>
    </sensor>
    <shape type="sphere" id="ball"><point name="center" y="1"/></shape>
    <shape type="disk" id="floor"><transform name="to_world"><scale value="2"/><rotate x="1" angle="-90"/></transform></shape>
    <shape type="sphere" id="lamp">
        <point name="center" x="-4" y="6" z="4"/>
        <emitter type="area"><rgb name="radiance" value="60"/></emitter>
    </shape>
    <emitter type="constant" id="sky"/>
</scene>
