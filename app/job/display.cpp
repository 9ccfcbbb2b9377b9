#include "app/job/display.h"

#include "app/job/scene_options.h"

namespace nacre {

Display::Display(const std::string& spec)
    : spec_(spec.empty() ? "srgb" : spec),
      tone_map_(builder_.build<ToneMap>(*parse_plugin_spec(std::string(ToneMap::kind), spec_, {"--tonemap"}))) {}

void Display::write(const std::filesystem::path& file, const Picture& picture, Metadata metadata) const {
    metadata["nacre:tonemap"] = spec_;
    write_encoded_image(file, tone_map_.apply(picture), metadata);
}

}  // namespace nacre
