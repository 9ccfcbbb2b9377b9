#include "app/job/cryptomatte.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <functional>

namespace nacre::compositing {
namespace {

void add_manifest(const Matte& matte, const std::string& layer, Metadata& metadata) {
    nlohmann::json manifest = nlohmann::json::object();
    for (const std::string& name : matte.names) manifest[name] = fmt::format("{:08x}", cryptomatte_id(name));
    const std::string key = "cryptomatte/" + fmt::format("{:08x}", cryptomatte_id(layer)).substr(0, 7);
    metadata[key + "/name"] = layer;
    metadata[key + "/hash"] = "MurmurHash3_32";
    metadata[key + "/conversion"] = "uint32_to_float32";
    metadata[key + "/manifest"] = manifest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void add_cryptomatte(const FilmState& film, size_t matte, LayeredImage& image) {
    const std::string name = film.layers.mattes[matte].kind == "object" ? "CryptoObject" : "CryptoMaterial";
    add_manifest(film.layers.mattes[matte], name, image.metadata);

    // Each level has the id and the coverage of one rank in R and G, and those of the next in B and A.
    const size_t first = image.layers.size();
    const Picture empty{film.layout.crop.width, film.layout.crop.height, {}};
    for (size_t level = 0; level < Coverages::places / 2; ++level) {
        image.layers.push_back({fmt::format("{}{:02}", name, level), empty});
        image.layers.push_back({fmt::format("{}{:02}.A", name, level), empty, true});
    }
    for (size_t pixel = 0; pixel < film.pixels.size(); ++pixel) {
        const auto& [sums, ids] = film.coverages[pixel * film.layers.mattes.size() + matte];
        std::array<std::pair<float, float>, Coverages::places> ranks{};
        for (size_t place = 0; place < ranks.size(); ++place) {
            if (sums[place] > 0)
                ranks[place] = {sums[place] / film.pixels[pixel].count, std::bit_cast<float>(ids[place])};
        }
        std::ranges::sort(ranks, std::greater());
        for (size_t rank = 0; rank < ranks.size(); rank += 2) {
            image.layers[first + rank].picture.pixels.emplace_back(ranks[rank].second, ranks[rank].first,
                                                                   ranks[rank + 1].second);
            image.layers[first + rank + 1].picture.pixels.emplace_back(ranks[rank + 1].first);
        }
    }
}

}  // namespace nacre::compositing
