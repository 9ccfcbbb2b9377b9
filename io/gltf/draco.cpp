#include <draco/compression/decode.h>
#include <fmt/format.h>

#include "io/gltf/accessors.h"

namespace nacre::gltf {

DracoMesh Accessors::draco_mesh(const Json& primitive) {
    const Json packed = primitive.extension("KHR_draco_mesh_compression").allow("bufferView attributes");
    if (!packed) return {};
    const std::string_view bytes = buffers_.view(packed.require("bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());  // NOLINT(*-stringview-data-usage)
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) packed.fail("Draco cannot unpack it: " + decoded.status().error_msg_string());
    draco::Mesh& mesh = *decoded.value();

    DracoMesh result;
    std::vector<uint32_t> indices;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh.face(face)) indices.push_back(corner.value());
    }
    const std::vector shape{indices.size()};
    result["indices"] = std::make_shared<const memory::Array>(shape, std::move(indices));

    for (const std::string& name : packed.require("attributes").keys()) {
        const Json id = packed["attributes"][name];
        const Json accessor = primitive["attributes"].require(name).refers_to("accessors");
        const size_t columns = columns_of(accessor, {1, 2, 3, 4});
        const int32_t place = mesh.GetAttributeIdByUniqueId(static_cast<uint32_t>(id.count()));
        if (place < 0) id.fail(fmt::format("the Draco data has no attribute {}", id.count()));
        draco::PointAttribute& attribute = *mesh.attribute(place);
        // The accessor has the last word on that.
        attribute.set_normalized(false);
        buffers_.reserve(mesh.num_points() * columns, packed);
        std::vector<float> values(mesh.num_points() * columns);
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            if (!attribute.ConvertValue(attribute.mapped_index(point), static_cast<int8_t>(columns),
                                        &values[point.value() * columns]))
                id.fail("its Draco data does not hold numbers");
        }
        if (attribute.data_type() != draco::DT_FLOAT32) normalise(accessor, values);
        result[name] =
            std::make_shared<const memory::Array>(std::vector<size_t>{mesh.num_points(), columns}, std::move(values));
    }
    return result;
}

}  // namespace nacre::gltf
