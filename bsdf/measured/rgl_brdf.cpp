#include "bsdf/measured/bilinear_warp.h"
#include "bsdf/measured/measured_bsdfs.h"
#include "bsdf/wrappers/lifted_bsdf.h"

namespace nacre {
namespace {

/// Dupuy and Jakob 2018, "An Adaptive Parameterization for Efficient Material Acquisition and Rendering".
class RglBrdf final : public MeasuredBrdf {
public:
    explicit RglBrdf(RglData data)
        : data_(std::move(data)), normals_(std::move(data_.vndf)), luminance_(std::move(data_.luminance)) {
        const float span = data_.azimuths.back() - data_.azimuths.front();
        symmetry_ = is_isotropic() ? 1 : static_cast<int>(std::lround(2 * pi / std::max(span, 1.f)));
    }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        const View view = view_from(wo);
        const Vec2 point = normals_.sample(luminance_.sample(u.direction, view.blend), view.blend);
        const auto [sin, cos] = sin_cos_turns(sqr(point.x) / 4);
        return reflect(
            wo, view.fold(spherical_direction(sin, cos, point.y - 0.5f + (is_isotropic() ? view.point.y - 0.5f : 0))));
    }

    bool has_spectra() const { return !data_.spectra.values.empty(); }

    BsdfValue shape_at(const Vec3& wo, const Vec3& wi, const Vec3& h, const spectral::Wavelengths& wavelengths) const {
        const View view = view_from(wo);
        Vec2 point = point_of(view.fold(h));
        if (is_isotropic()) point.y += 0.5f - view.point.y;
        point.y -= std::floor(point.y);
        const Vec2 u = normals_.invert(point, view.blend);
        Spectrum value = max(Spectrum::generate([&](int channel) {
                                 return wavelengths.is_spectral
                                            ? spectrum_at(wavelengths.lengths[channel], u, view.blend)
                                            : interpolate(data_.rgb, u, view.blend, 3, channel);
                             }),
                             0);
        if (data_.has_jacobian)
            value *= std::max(interpolate(data_.ndf, point), 0.f) /
                     std::max(4 * interpolate(data_.sigma, view.point), 1e-9f);
        const float stretch = std::max(2 * sqr(pi) * point.x * std::sqrt(sqr(h.x) + sqr(h.y)), 1e-6f);
        // The measurements include the cosine.
        return {value / wi.z,
                reflected_pdf(luminance_.pdf(u, view.blend) * normals_.pdf(point, view.blend) / stretch, wo, h)};
    }

private:
    struct View {
        /// Signs that bring directions into the part of the azimuths that was measured, and back.
        Vec2 signs{1, 1};
        Vec2 point;
        SliceBlend blend;

        Vec3 fold(const Vec3& w) const { return {w.x * signs.x, w.y * signs.y, w.z}; }
    };

    bool is_isotropic() const { return data_.azimuths.size() <= 2; }

    static Vec2 point_of(const Vec3& w) {
        return {std::sqrt(angle_of(std::sqrt(sqr(w.x) + sqr(w.y)), w.z) * 2 * inv_pi),
                angle_of(w.y, w.x) * (inv_pi / 2) + 0.5f};
    }

    /// The measured angle or wavelength before this one, and how far it is to the next.
    static std::pair<int, float> locate(const std::vector<float>& axis, float angle) {
        if (axis.size() == 1) return {0, 0};
        const auto before =
            static_cast<int>(std::upper_bound(axis.begin() + 1, axis.end() - 1, angle) - axis.begin() - 1);
        return {before, std::clamp((angle - axis[before]) / (axis[before + 1] - axis[before]), 0.f, 1.f)};
    }

    View view_from(const Vec3& wo) const {
        View view;
        if (symmetry_ >= 2)
            view.signs = {std::copysign(1.f, symmetry_ == 4 ? -wo.x : -wo.y), std::copysign(1.f, -wo.y)};
        view.point = point_of(view.fold(wo));
        const auto [around, to_next_azimuth] = locate(data_.azimuths, (view.point.y - 0.5f) * 2 * pi);
        const auto [down, to_next_angle] = locate(data_.polar_angles, sqr(view.point.x) * pi / 2);
        const auto angles = static_cast<int>(data_.polar_angles.size());
        const int first = around * angles + down;
        const int next = angles > 1 ? 1 : 0;
        view.blend = {{first, first + next, first + angles, first + angles + next},
                      {(1 - to_next_azimuth) * (1 - to_next_angle), (1 - to_next_azimuth) * to_next_angle,
                       to_next_azimuth * (1 - to_next_angle), to_next_azimuth * to_next_angle},
                      data_.azimuths.size() > 1 ? 4 : 2};
        return view;
    }

    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& h) const override { return shape_at(wo, wi, h, {}); }

    /// Past the measured wavelengths it keeps the last one's value.
    float spectrum_at(float nanometres, Vec2 u, const SliceBlend& blend) const {
        const auto count = static_cast<int>(data_.wavelengths.size());
        const auto [before, share] = locate(data_.wavelengths, nanometres);
        return mix(interpolate(data_.spectra, u, blend, count, before),
                   interpolate(data_.spectra, u, blend, count, std::min(before + 1, count - 1)), share);
    }

    RglData data_;
    BilinearWarp normals_;
    BilinearWarp luminance_;
    /// How many times the measured azimuths go into a full turn.
    int symmetry_;
};

class RglAtWavelengths final : public MeasuredBrdf {
public:
    RglAtWavelengths(const RglBrdf& data, const spectral::Wavelengths& wavelengths)
        : data_(data), wavelengths_(wavelengths) {}

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override { return data_.sample_direction(wo, u); }

private:
    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& h) const override {
        return data_.shape_at(wo, wi, h, wavelengths_);
    }

    const RglBrdf& data_;
    spectral::Wavelengths wavelengths_;
};

}  // namespace

const Bsdf& spectral::measured_at(const Bsdf& measured, const Wavelengths& wavelengths, Arena& arena) {
    const auto* rgl = dynamic_cast<const RglBrdf*>(&measured);
    if (rgl != nullptr && rgl->has_spectra()) return arena.make<RglAtWavelengths>(*rgl, wavelengths);
    return arena.make<LiftedBsdf>(measured, wavelengths);
}

const Bsdf& make_measured(RglData data, Builder& builder) {
    if (!builder.is_spectral()) data.spectra = {};
    return builder.keep<RglBrdf>(std::move(data));
}

}  // namespace nacre
