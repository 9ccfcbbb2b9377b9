#include "integrators/pixel_paths.h"

namespace nacre {

PixelPaths::PixelPaths(const PixelSamples& pixel, const Shard& shard, const Allotment* allotment, size_t allotted)
    : paths_(pixel),
      unallotted_{pixel.x,
                  pixel.y,
                  pixel.key,
                  {static_cast<uint32_t>(shard.sample_index(pixel.block.first)), pixel.block.count}} {
    if (allotment == nullptr) {
        first_ = paths_.block.first = unallotted_.block.first;
        return;
    }
    log2_paths_ = allotment->doublings[allotted];
    first_ = pixel.block.first - allotment->first_sample;
    paths_.key = combine_keys(paths_.key, allotment->key);
    paths_.block = {first_path(0), first_path(pixel.block.count - 1) - first_path(0) + paths_in_sample()};
}

void list_pixel_paths(const Camera& camera, const RenderIdentity& identity, const Session& session, const Window& tile,
                      SampleBlock block, std::vector<PixelPaths>& pixels) {
    const Window& crop = camera.film().layout().crop;
    const auto add = [&](int x, int y, std::optional<uint32_t> place, size_t allotted) {
        const PixelSamples pixel{x, y, identity.salted(camera.sampler().key_of_pixel(x, y)), block, place};
        pixels.emplace_back(pixel, identity.shard, session.allotment(), allotted);
    };
    pixels.clear();
    if (session.pixels_in_group() == 1) {
        for (int y = tile.y; y < tile.y + tile.height; ++y) {
            for (int x = tile.x; x < tile.x + tile.width; ++x) add(x, y, std::nullopt, crop.index_of(x, y));
        }
        return;
    }
    // A group's pixels have nearly the same error, which in a solid block would be a blotch. So four groups are woven
    // together in a square, and each takes one pixel, at random, of every 2 x 2.
    const int side = session.pixels_in_group() == 4 ? 4 : 8;
    const auto add_square = [&](const Window& square) {
        const size_t centre = crop.index_of(square.x + square.width / 2, square.y + square.height / 2);
        for (uint32_t group = 0; group < 4; ++group) {
            uint32_t place = 0;
            for (int y = square.y; y < square.y + square.height; ++y) {
                for (int x = square.x; x < square.x + square.width; ++x) {
                    const uint32_t corner = (x - square.x) % 2 + 2 * ((y - square.y) % 2);
                    const uint32_t shuffle = combine_keys(x - corner % 2, y - corner / 2) >> 30;
                    if ((corner ^ shuffle) == group) add(x, y, place++, centre);
                }
            }
        }
    };
    for (int y = 0; y < tile.height; y += side) {
        for (int x = 0; x < tile.width; x += side)
            add_square({tile.x + x, tile.y + y, std::min(side, tile.width - x), std::min(side, tile.height - y)});
    }
}

}  // namespace nacre
