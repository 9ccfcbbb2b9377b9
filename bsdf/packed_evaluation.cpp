#include "bsdf/packed_evaluation.h"

#include "bsdf/packed_material.h"

namespace nacre::batch {
namespace {

struct Nowhere final : TexturePoints {
    const Surface& surface(uint32_t /*lane*/) const override { return origin; }
    Surface origin;
};

/// Lanes past the end repeat the last direction.
Vec3Pack pack_of(std::span<const Vec3> directions) {
    const Uints row = min(lane_numbers(), static_cast<uint32_t>(directions.size() - 1));
    const auto along = [&](float Vec3::* axis) {
        return look_up(row, [&](uint32_t i) { return directions[i].*axis; });
    };
    return {along(&Vec3::x), along(&Vec3::y), along(&Vec3::z)};
}

}  // namespace

bool evaluate_in_packs(const Material& material, std::span<const Vec3> wo, std::span<const Vec3> wi,
                       std::span<BsdfValue> values) {
    const PackedMaterial* packed = PackedMaterial::of(material);
    if (packed == nullptr || !material.is_constant()) return false;
    Arena arena(2048);
    const Nowhere nowhere;
    const FramePack frame{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const TangentsPack tangents{frame.s, frame.t};
    for (size_t first = 0; first < values.size(); first += pack_size) {
        arena.reset();
        const BsdfValuePack value = packed->pack_at({nowhere, tangents, frame, arena}, true, pack_of(wo.subspan(first)))
                                        .evaluate(pack_of(wi.subspan(first)));
        const auto count = static_cast<uint32_t>(std::min<size_t>(pack_size, values.size() - first));
        for (uint32_t lane = 0; lane < count; ++lane) values[first + lane] = {value.f[lane], value.pdf[lane]};
    }
    return true;
}

}  // namespace nacre::batch
