#include "bsdf/packed_evaluation.h"

#include "bsdf/packed_material.h"
#include "core/simd/rows.h"

namespace nacre::batch {
namespace {

struct Nowhere final : TexturePoints {
    const Surface& surface(uint32_t /*lane*/) const override { return origin; }

    Surface origin;
};

/// A row is moved as four numbers, so a pack reaches one past its last row.
constexpr size_t pack_reach = 3 * pack_size + 1;

Vec3Pack pack_at(const float* rows) {
    const auto [x, y, z, next] = gather_quads([&](size_t lane) { return quad_at(rows + 3 * lane); });
    return {x, y, z};
}

/// Lanes past the end repeat the last row.
Vec3Pack pack_of(std::span<const float> rows) {
    if (rows.size() >= pack_reach) return pack_at(rows.data());
    std::array<float, pack_reach> padded{};
    for (size_t i = 0; i < padded.size(); ++i) padded[i] = rows[std::min(i, rows.size() - 3 + i % 3)];
    return pack_at(padded.data());
}

void store(const SpectrumPack& values, std::span<float> rows) {
    std::array<float, pack_reach> spare;
    float* const place = rows.size() >= pack_reach ? rows.data() : spare.data();
    scatter_quads({values.red, values.green, values.blue, values.blue},
                  [&](size_t lane, Quad row) { std::memcpy(place + 3 * lane, &row, sizeof row); });
    if (place == spare.data()) std::copy_n(place, rows.size(), rows.data());
}

}  // namespace

bool evaluate_in_packs(const Material& material, std::span<const float> wo, std::span<const float> wi,
                       std::span<float> f, std::span<float> pdf) {
    const PackedMaterial* packed = PackedMaterial::of(material);
    if (packed == nullptr || !material.is_constant()) return false;
    Arena arena(2048);
    const Nowhere nowhere;
    const FramePack frame{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const TangentsPack tangents{frame.s, frame.t};
    const auto is_unit = [](const Vec3Pack& w) { return abs(length_squared(w) - 1) < 4e-7f; };
    for (size_t row = 0; row < wo.size() / 3; row += pack_size) {
        const Vec3Pack to_viewer = pack_of(wo.subspan(3 * row));
        const Vec3Pack to_light = pack_of(wi.subspan(3 * row));
        const Mask is_given = length_squared(to_light) != 0;
        if (any(!is_unit(to_viewer) || (is_given && !is_unit(to_light)))) return false;
        arena.reset();
        const BsdfValuePack value =
            packed->pack_at({nowhere, tangents, frame, arena}, true, to_viewer).evaluate(to_light).where(is_given);
        if (!f.empty()) store(value.f, f.subspan(3 * row));
        for (uint32_t lane = 0; lane < pack_size && row + lane < pdf.size(); ++lane) pdf[row + lane] = value.pdf[lane];
    }
    return true;
}

}  // namespace nacre::batch
