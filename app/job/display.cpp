#include "app/job/display.h"

#include "app/job/scene_options.h"
#include "core/scene/coercion.h"

namespace nacre {
namespace {

NodePtr tone_map_of(const std::string& spec, double stops) {
    NodePtr node = parse_plugin_spec(std::string(ToneMap::kind), spec, {"--tonemap"});
    const Property* own = node->find("exposure");
    if (stops != 0) node->set("exposure", stops + (own != nullptr ? as_number(own->value, {}) : 0), node->where);
    return node;
}

}  // namespace

Display::Display(const std::string& spec, double stops)
    : spec_(spec.empty() ? "srgb" : spec), tone_map_(builder_.build<ToneMap>(*tone_map_of(spec_, stops))) {}

void Display::write(const std::filesystem::path& file, const Picture& picture, Metadata metadata) const {
    metadata["nacre:tonemap"] = spec_;
    write_encoded_image(file, apply(picture), metadata);
}

}  // namespace nacre
