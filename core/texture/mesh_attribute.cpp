#include "core/geometry/triangle_mesh.h"
#include "core/scene/registration.h"
#include "core/text/words.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

class MeshAttributeTexture final : public Texture {
public:
    struct Settings {
        std::string_view name;
        float scale = 1;

        void declare(Parameters& parameters) {
            parameters.add(name, "name", "such as vertex_color or face_weight").required();
            parameters.add(scale, "scale", "multiplies the values");
        }
    };

    MeshAttributeTexture(const Settings& settings, Builder& builder)
        : diagnostics_(builder.diagnostics()),
          name_(settings.name),
          key_(attribute_key(name_)),
          scale_(settings.scale) {}

    Spectrum colour(const Surface& surface) const override { return surface.shape->attribute(key_, surface) * scale_; }
    Spectrum mean() const override { return 0.5f * scale_; }
    bool needs_uv() const override { return false; }

    void require_support(const Shape& shape) const override {
        std::string present;
        if (const auto* mesh = dynamic_cast<const TriangleMesh*>(&shape)) {
            for (const MeshAttribute& attribute : mesh->data().attributes) {
                const bool matches = attribute.name == name_ || lower_case(attribute.name) == name_;
                if (matches && name_.ends_with("_color") && std::ranges::max(attribute.values) * scale_ > 16) {
                    diagnostics_.warn(
                        {},
                        "'" + name_ + "' is far above 1; colours that are stored as bytes need a 'scale' of 0.003922");
                }
                if (matches) return;
                present += " " + attribute.name;
            }
        }
        throw InputError("it has no attribute '" + name_ + "' for its texture; it has" +
                         (present.empty() ? " none" : present));
    }

private:
    Diagnostics& diagnostics_;
    std::string name_;
    size_t key_;
    float scale_;
};

const Registration<MeshAttributeTexture> registration("mesh_attribute", "values stored on a mesh's vertices or faces");

}  // namespace
}  // namespace nacre
