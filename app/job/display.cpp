#include "app/job/display.h"

#include "app/job/scene_options.h"
#include "core/scene/coercion.h"
#include "core/text/words.h"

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
    : spec_(spec.empty() ? "srgb" : spec),
      stops_(stops),
      tone_map_(builder_.build<ToneMap>(*tone_map_of(spec_, stops))) {}

std::string Display::held_at(const Picture& picture, const Picture* alpha) const {
    std::vector<Spectrum> covered;
    for (size_t i = 0; i < picture.pixels.size(); ++i) {
        if (picture.pixels[i].is_finite() && (alpha == nullptr || alpha->pixels[i][0] > 0.5f))
            covered.push_back(max(picture.pixels[i], 0));
    }
    return covered.empty() ? spec_ : spec_ + tone_map_.measure(covered);
}

void Display::write(const std::filesystem::path& file, const Picture& picture, Metadata metadata,
                    const Picture* alpha) const {
    metadata["nacre:tonemap"] = spec_;
    std::erase_if(metadata, [](const auto& entry) { return entry.first.starts_with("cryptomatte/"); });
    if (alpha == nullptr) return write_encoded_image(file, apply(picture), metadata);
    std::optional<Display> adapted;
    if (const std::string spec = held_at(picture, alpha); spec != spec_) adapted.emplace(spec, stops_);
    const Display& held = adapted ? *adapted : *this;
    if (!equal_ignoring_case(file.extension().string(), ".png"))
        return write_encoded_image(file, held.apply(picture), metadata);
    Picture straight = picture;
    for (size_t i = 0; i < straight.pixels.size(); ++i) {
        if (alpha->pixels[i][0] > 0) straight.pixels[i] /= alpha->pixels[i][0];
    }
    write_encoded_image(file, held.apply(straight), metadata, alpha);
}

}  // namespace nacre
