#include "tests/support/specimens.h"

#include <fmt/format.h>
#include <zlib.h>

#include "io/image/image_files.h"
#include "tests/support/gltf_files.h"
#include "tests/support/measured_files.h"

namespace nacre::test {
namespace {

const std::string view = R"(<scene version="3.0.0">
<sensor type="perspective"><transform name="to_world"><lookat origin="0,0,3" target="0,0,0" up="0,1,0"/></transform></sensor>
)";

const std::string native = view + R"(<default name="size" value="1"/><include filename="included.xml"/>
<shape type="sphere"><float name="radius" value="$size"/><transform name="to_world"><scale value="0.5"/></transform>
<ref id="paint"/></shape>
<emitter type="constant"><spectrum name="radiance" filename="lamp.spd"/></emitter>
</scene>
)";

const std::string included = R"(<scene version="3.0.0">
<bsdf type="diffuse" id="paint"><rgb name="reflectance" value="0.5, 0.2, 0.1"/></bsdf>
</scene>
)";

const std::string metu = R"(<Scene>
<Cameras><Camera id="1"><Position>0 0 3</Position><Gaze>0 0 -1</Gaze><Up>0 1 0</Up><NearPlane>-1 1 -1 1</NearPlane>
<NearDistance>2</NearDistance><ImageResolution>8 8</ImageResolution></Camera></Cameras>
<Lights><PointLight id="1"><Position>2 2 3</Position><Intensity>900 900 900</Intensity></PointLight></Lights>
<Materials><Material id="1"><DiffuseReflectance>1 0.5 0.2</DiffuseReflectance></Material></Materials>
<Textures><Images><Image id="1">tile.png</Image></Images>
<TextureMap id="1" type="image"><ImageId>1</ImageId><DecalMode>blend_kd</DecalMode></TextureMap></Textures>
<Transformations><Translation id="1">1 0 0</Translation><Rotation id="1">30 0 1 0</Rotation></Transformations>
<VertexData>0 0 0 1 0 0 0 1 0</VertexData>
<Objects><Sphere id="1"><Material>1</Material><Textures>1</Textures><Center>1</Center><Radius>0.5</Radius></Sphere>
<Mesh id="1"><Material>1</Material><Faces>1 2 3</Faces></Mesh>
<MeshInstance id="2" baseMeshId="1"><Transformations>r1 t1</Transformations></MeshInstance></Objects>
</Scene>
)";

const std::string metu_json = R"({"Scene": {
"Cameras": {"Camera": {"_id": "1", "Position": "0 0 3", "Gaze": "0 0 -1", "Up": "0 1 0", "NearPlane": "-1 1 -1 1",
"NearDistance": 2.25, "ImageResolution": [8, 8]}},
"Lights": {"AmbientLight": "90 90 90"},
"Materials": {"Material": [{"_id": "1", "AmbientReflectance": "1 0.5 0.2"}]},
"VertexData": {"_data": "0 0 0"},
"Objects": {"Sphere": {"_id": "1", "Material": "1", "Center": "1", "Radius": "1"}}}}
)";

const std::string utah = R"(<xml><scene>
<object type="sphere" material="paint"><scale value="0.5"/><object type="obj" name="mesh.obj" material="paint"/></object>
<material type="blinn" name="paint"><diffuse texture="tile.png"/><reflection value="0.2"/></material>
<light type="point"><intensity value="1"/><position z="4"/></light></scene>
<camera><position x="0" y="0" z="4"/></camera></xml>
)";

const std::string brown = R"(<scenefile><cameradata><pos x="0" y="0" z="2"/><look x="0" y="0" z="-1"/></cameradata>
<object type="tree" name="leaf"><transblock><object type="primitive" name="mesh" filename="mesh.obj"/></transblock></object>
<object type="tree" name="root"><transblock><rotate x="0" y="0.5" z="1" angle="9"/><object type="master" name="leaf"/>
</transblock></object></scenefile>
)";

std::string ply_header(const std::string& format) {
    return "ply\nformat " + format +
           " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
           "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
}

const std::string pbrt = R"(LookAt 0 0 5  0 0 0  0 1 0
Camera "perspective" "float fov" [30]
WorldBegin
LightSource "infinite" "blackbody L" 5000 # the sky
Texture "squares" "spectrum" "checkerboard" "rgb tex1" [0.5 0.5 0.5]
Material "coateddiffuse" "texture reflectance" "squares" "bool remaproughness" false
Shape "loopsubdiv" "integer levels" 1 "point3 P" [0 0 0 2 0 0 0 2 0]
)";

}  // namespace

std::string deflated(const std::string& bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
             bytes.size());
    return packed.substr(0, size);
}

std::string serialized_of(const std::string& body) {
    return bytes_of(0x0004041Cu) + deflated(body) + bytes_of(uint64_t{0}) + bytes_of(1u);
}

std::string vol_of(const std::array<int32_t, 3>& size, const std::vector<float>& values, int32_t channels) {
    std::string bytes =
        "VOL\3" + bytes_of(1) + bytes_of(size) + bytes_of(channels) + bytes_of(std::array<float, 6>{0, 0, 0, 1, 1, 1});
    for (const float value : values) bytes += bytes_of(value);
    return bytes;
}

std::vector<Specimen> write_specimens(const Folder& folder) {
    const std::string corners = bytes_of(std::array<float, 9>{0, 0, 0, 1, 0, 0, 0, 1, 0});
    const std::string face = bytes_of(std::array{0, 1, 2});
    std::vector<Specimen> all{
        {"native.xml", native},
        {"included.xml", included, "native.xml"},
        {"lamp.spd", "400 0.5\n700 1\n", "native.xml"},
        {"metu.xml", metu},
        {"metu.json", metu_json},
        {"utah.xml", utah},
        {"~brown.xml", brown, "job.ini"},
        {"job.ini", "[Settings]\npathContinuationProb = 0.5\n[IO]\nscene = ~brown.xml\n"},
        {"mesh.obj",
         "mtllib paint.mtl\nusemtl paint\nv 0 0 0\nv 0.5 0 0\nv 0 0.5 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n"},
        {"paint.mtl", "newmtl paint\nKd 0.5 0.2 0.1\nKe 1 0.5 1\n", "mesh.obj"},
        {"scene.pbrt", pbrt},
        {"model.gltf", GltfFile().as_gltf(), "model.gltf", false},
        {"model.glb", GltfFile().as_glb(), "model.glb", false},
        {"mesh.ply", ply_header("ascii") + "0 0 0\n0.5 0 0\n0 0.5 0\n3 0 1 2\n"},
        {"binary.ply", ply_header("binary_little_endian") + corners + '\3' + face, "binary.ply", false}};

    const auto add_asset = [&](const std::string& name, const std::string& bytes, const std::string& before,
                               const std::string& after) {
        folder.write(name + ".scene",
                     fmt::format(R"({}<emitter type="constant"/>{}<string name="filename" value="{}"/>{}</scene>)",
                                 view, before, name, after));
        all.push_back({name, bytes, name + ".scene", false});
    };
    add_asset("mesh.serialized",
              serialized_of(bytes_of(0x1000u) + '\0' + bytes_of(std::array<uint64_t, 2>{3, 1}) + corners + face),
              R"(<shape type="serialized">)", "</shape>");
    for (const auto& [name, bytes] :
         {std::pair("rgl.bsdf", rgl_of_constants()), std::pair("klems.xml", klems_of_counts())})
        add_asset(name, bytes, R"(<shape type="sphere"><bsdf type="measured">)", "</bsdf></shape>");
    add_asset("smoke.vol", vol_of({2, 1, 2}, {0, 1, 2, 3}),
              R"(<shape type="cube"><bsdf type="null"/><medium type="heterogeneous" name="interior">
              <volume type="gridvolume" name="sigma_t">)",
              "</volume></medium></shape>");
    Picture tile{16, 16, {}};
    for (int i = 0; i < 256; ++i)
        tile.pixels.emplace_back(static_cast<float>(i % 16) / 16, static_cast<float>(i) / 256, 0.5f);
    for (const char* name : {"tile.png", "tile.jpg", "tile.exr"}) {
        write_image(folder / name, tile);
        add_asset(name, folder.read(name),
                  R"(<shape type="rectangle"><bsdf type="diffuse"><texture type="bitmap" name="reflectance">)",
                  "</texture></bsdf></shape>");
    }
    for (const Specimen& specimen : all) folder.write(specimen.name, specimen.bytes);
    return all;
}

}  // namespace nacre::test
