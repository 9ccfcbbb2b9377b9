<!-- A METU course scene, whose checkpoint must open in every release. -->
<Scene>
    <Cameras>
        <Camera id="2">
            <Position>0 0 3</Position> <Gaze>0 0 -1</Gaze> <Up>0 1 0</Up>
            <NearPlane>-1 1 -1 1</NearPlane> <NearDistance>1</NearDistance>
            <ImageResolution>20 12</ImageResolution> <ImageName>ball.png</ImageName>
        </Camera>
    </Cameras>
    <Lights><PointLight id="1"><Position>2 2 3</Position> <Intensity>2000 2000 2000</Intensity></PointLight></Lights>
    <Materials><Material id="1"><DiffuseReflectance>1 0.5 0.2</DiffuseReflectance></Material></Materials>
    <VertexData>0 0 0</VertexData>
    <Objects><Sphere id="1"><Material>1</Material> <Center>1</Center> <Radius>1</Radius></Sphere></Objects>
</Scene>
