#include "bsdf/measured/measured_bsdfs.h"
#include "core/sampling/distribution.h"

namespace nacre {
namespace {

/// Sampled by half vector, from a table with one entry for each of the data's half angles, mixed with a cosine.
class MerlBrdf final : public MeasuredBrdf {
public:
    explicit MerlBrdf(MerlData data) : values_(std::move(data.values)) {
        for (int ring = 0; ring <= rings; ++ring)
            sin_squared_[ring] = static_cast<float>(sqr(std::sin(sqr(ring / double{rings}) * std::numbers::pi / 2)));
        // Beyond these difference angles the data is sparse, and beyond these half angles it is mostly under the
        // horizon.
        constexpr int steep_cells = 45 * MerlData::azimuths;
        constexpr int matte_ring = 56;
        std::array<float, rings> brightness{};
        for (int ring = 0; ring < rings; ++ring) {
            for (int cell = 0; cell < steep_cells; ++cell)
                brightness[ring] += values_[ring * ring_size + cell].mean() / steep_cells;
        }
        const float matte = brightness[matte_ring];
        std::array<float, rings> weights{};
        for (int ring = 0; ring < matte_ring; ++ring)
            weights[ring] = std::max(brightness[ring] - matte, 0.f) * 4 * projected_area(ring);
        highlight_ = Distribution(weights);
        albedo_ = static_cast<float>(highlight_.total()) + pi * matte + 1e-3f;
        highlight_chance_ = std::clamp(2 * static_cast<float>(highlight_.total()) / albedo_, 0.1f, 0.9f);
    }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        if (u.lobe >= highlight_chance_) return sample_cosine_hemisphere(u.direction);
        const auto ring = highlight_.sample(u.direction.x);
        const float sin_squared = mix(sin_squared_[ring.index], sin_squared_[ring.index + 1], ring.remainder);
        return reflect(wo, spherical_direction(std::sqrt(sin_squared), safe_sqrt(1 - sin_squared), u.direction.y));
    }

    float albedo_estimate(const Vec3& wo) const override { return wo.z > 0 ? albedo_ : 0; }

private:
    static constexpr int rings = MerlData::half_angles;
    static constexpr size_t ring_size = MerlData::difference_angles * MerlData::azimuths;

    float projected_area(int ring) const { return pi * (sin_squared_[ring + 1] - sin_squared_[ring]); }

    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& h) const override {
        // Rusinkiewicz's coordinates: wi in the frame whose pole is h.
        const float sin_half = std::sqrt(sqr(h.x) + sqr(h.y));
        const Vec3 across = sin_half > 0 ? Vec3{-h.y, h.x, 0} / sin_half : Vec3{0, 1, 0};
        const float x = dot(wi, cross(across, h));
        const float y = dot(wi, across);
        const float azimuth = angle_of(y, x) * inv_pi;
        const auto cell = [](float share, int count) {
            return std::min(static_cast<int>(share * static_cast<float>(count)), count - 1);
        };
        const int ring = cell(std::sqrt(angle_of(sin_half, h.z) * 2 * inv_pi), rings);
        const int difference =
            cell(angle_of(std::sqrt(x * x + y * y), dot(wi, h)) * 2 * inv_pi, MerlData::difference_angles);
        const Spectrum f = values_[ring * ring_size + difference * MerlData::azimuths +
                                   cell(azimuth < 0 ? azimuth + 1 : azimuth, MerlData::azimuths)];
        const float half_vector_pdf = highlight_.probability(ring) * h.z / projected_area(ring);
        return {f, mix(cosine_hemisphere_pdf(wi), reflected_pdf(half_vector_pdf, wo, h), highlight_chance_)};
    }

    std::vector<Spectrum> values_;
    /// These are taken at the rings' edges.
    std::array<float, rings + 1> sin_squared_{};
    Distribution highlight_;
    float highlight_chance_;
    float albedo_;
};

}  // namespace

const Bsdf& make_measured(MerlData data, Builder& builder) { return builder.keep<MerlBrdf>(std::move(data)); }

}  // namespace nacre
