// Small BSDFs that each make one classic mistake, for `nacre bsdf check` to find.

#include <stdexcept>

#include "bsdf/registration.h"
#include "core/medium/phase_function.h"

using namespace nacre;

namespace {

enum class Mistake { none, no_pi, jacobian, pdf_off, lopsided, gain, nan, swapped, no_cosine, throws };

struct NoSettings {
    void declare(Parameters&) {}
};

template <Mistake Made>
class Matte final : public Brdf {
public:
    struct Settings {
        Spectrum reflectance = 0.5f;
        void declare(Parameters& parameters) { parameters.add(reflectance, "reflectance", "the albedo", unit_range); }
    };

    explicit Matte(const Settings& settings) : reflectance_(settings.reflectance) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        if (Made == Mistake::throws) throw std::domain_error("no formula yet");
        if (Made == Mistake::nan) return reflectance_ * inv_pi * std::min(std::sqrt(wo.z * wi.z - 1e-5f) * 1e9f, 1.f);
        if (Made == Mistake::lopsided) return reflectance_ * inv_pi * (1 - 0.05f * wo.z * wo.z);
        return reflectance_ * (Made == Mistake::no_pi ? 1 : Made == Mistake::gain ? 1.03f * inv_pi : inv_pi);
    }

    float pdf(const Vec3& /*wo*/, const Vec3& wi) const override {
        return (Made == Mistake::no_cosine ? 1 : Made == Mistake::pdf_off ? 1.03f * wi.z : wi.z) * inv_pi;
    }

private:
    Spectrum reflectance_;
};

/// Gaussian slopes, half as wide along x as along y.
template <Mistake Made>
class Brushed final : public Brdf {
public:
    using Settings = NoSettings;
    explicit Brushed(const Settings&) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return normal_pdf(normalize(wo + wi)) / 8; }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        const auto [x, y, z] = spherical_direction(std::sqrt(-std::log1p(-u.direction.x)), 1, u.direction.y);
        return reflect(
            wo, normalize(Made == Mistake::swapped ? Vec3{x * across, y * along, z} : Vec3{x * along, y * across, z}));
    }

    float pdf(const Vec3& wo, const Vec3& wi) const override {
        const Vec3 h = normalize(wo + wi);
        return normal_pdf(h) / (Made == Mistake::jacobian ? 1 : 4 * std::max(dot(wo, h), 1e-7f));
    }

private:
    static constexpr float along = 0.15f;
    static constexpr float across = 0.3f;

    static float normal_pdf(const Vec3& h) {
        return std::exp(-(sqr(h.x / along) + sqr(h.y / across)) / sqr(h.z)) / (pi * along * across * h.z * h.z * h.z);
    }
};

/// Frosted glass that squeezes the radiance that enters it by this power of the index, where 2 belongs.
template <int Power>
class Unsqueezed final : public Bsdf {
public:
    using Settings = NoSettings;
    explicit Unsqueezed(const Settings&) : Bsdf(Lobe::diffuse_transmission) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const override {
        const float squeeze = wo.z > 0 ? std::pow(1.5f, -static_cast<float>(Power)) : 1;
        return wo.z * wi.z < 0 ? BsdfValue{0.3f * inv_pi * squeeze, std::abs(wi.z) * inv_pi} : BsdfValue{};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        auto sample = weigh(wo, sample_cosine_hemisphere(u.direction) * (wo.z > 0 ? -1.f : 1.f), lobes(), context);
        if (sample) sample->eta = wo.z > 0 ? 1.5f : 1 / 1.5f;
        return sample;
    }
};

/// A Phong lobe about the normal, whose samples have an exponent that is too high by this many thousandths. Under an
/// even sky its render is too bright by 1.7% at 55, and by 1% at 32.
template <int Excess>
class Steep final : public Brdf {
public:
    using Settings = NoSettings;
    explicit Steep(const Settings&) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return wo.z * wi.z * inv_pi; }

    Vec3 sample_direction(const Vec3& /*wo*/, BsdfRandom u) const override {
        const float cosine = std::pow(1 - u.direction.x, 1 / (2 * (1 + Excess / 1000.f)));
        return spherical_direction(safe_sqrt(1 - sqr(cosine)), cosine, u.direction.y);
    }
};

/// A matte surface whose value and weights are noisy. Its value is this many hundredths of what its samples bring.
template <int Percent>
class Noisy final : public Bsdf {
public:
    using Settings = NoSettings;
    explicit Noisy(const Settings&) : Bsdf(Lobe::diffuse_reflection | Lobe::stochastic) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        if (wo.z <= 0 || wi.z <= 0) return {};
        return {albedo(context) * inv_pi * Percent / 100, cosine_hemisphere_pdf(wi)};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        const Vec3 wi = sample_cosine_hemisphere(u.direction);
        if (wo.z <= 0 || wi.z <= 0) return std::nullopt;
        return BsdfSample{wi, cosine_hemisphere_pdf(wi), albedo(context), Lobe::diffuse_reflection};
    }

private:
    /// It is exponential, so its deviation is as large as its mean.
    static float albedo(const BsdfContext& context) { return -0.6f * std::log1p(-context.rng->uniform()); }
};

/// No mistake: GGX with an alpha of 0.1, left to be sampled from a table.
class PlainGgx final : public Brdf {
public:
    using Settings = NoSettings;
    explicit PlainGgx(const Settings&) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        constexpr float alpha_squared = 0.01f;
        const Vec3 h = normalize(wo + wi);
        const auto root = [](float cosine) { return std::sqrt(alpha_squared + (1 - alpha_squared) * sqr(cosine)); };
        return alpha_squared / (pi * sqr(sqr(h.x) + sqr(h.y) + alpha_squared * sqr(h.z))) /
               (2 * (wi.z * root(wo.z) + wo.z * root(wi.z)));
    }
};

const BsdfRegistration<Matte<Mistake::none>> matte("right_matte", "no mistake");
const BsdfRegistration<Brushed<Mistake::none>> brushed("right_brushed", "no mistake", {.isotropic = false});
const BsdfRegistration<PlainGgx> plain_ggx("right_ggx", "no mistake");
const BsdfRegistration<Matte<Mistake::no_pi>> no_pi("no_pi", "f lacks its 1/pi");
const BsdfRegistration<Matte<Mistake::pdf_off>> pdf_off("pdf_off", "the pdf is 3% too high");
const BsdfRegistration<Matte<Mistake::no_cosine>> no_cosine("no_cosine", "the pdf lacks its cosine");
const BsdfRegistration<Matte<Mistake::lopsided>> lopsided("lopsided", "not reciprocal");
const BsdfRegistration<Matte<Mistake::gain>> gain("gain", "reflects 3% too much");
const BsdfRegistration<Matte<Mistake::nan>> grazing_nan("grazing_nan", "NaN at grazing angles");
const BsdfRegistration<Matte<Mistake::throws>> throws("throws", "throws");
const BsdfRegistration<Brushed<Mistake::jacobian>> jacobian("jacobian", "the pdf is that of the half vector",
                                                            {.isotropic = false});
const BsdfRegistration<Brushed<Mistake::swapped>> swapped("swapped", "samples with its tangents swapped",
                                                          {.isotropic = false});
const BsdfRegistration<Brushed<Mistake::none>> undeclared("undeclared", "claims to be isotropic");
const BsdfRegistration<Unsqueezed<0>> unsqueezed("unsqueezed", "lacks eta squared");
const BsdfRegistration<Unsqueezed<1>> half_squeezed("half_squeezed", "has eta for eta squared", {.physical = false});
const BsdfRegistration<Brushed<Mistake::none>> lossy("lossy", "claims to lose nothing",
                                                     {.isotropic = false, .lossless = true});
const BsdfRegistration<Steep<0>> right_steep("right_steep", "no mistake");
const BsdfRegistration<Steep<55>> steep("steep", "its samples brighten a render by 1.7%");
const BsdfRegistration<Steep<32>> slightly_steep("slightly_steep", "its samples brighten a render by 1%");
const BsdfRegistration<Noisy<100>> right_noisy("right_noisy", "no mistake", {.stochastic = true});
const BsdfRegistration<Noisy<97>> dim("dim", "its f is 3% low", {.stochastic = true});
const BsdfRegistration<Noisy<99>> slightly_dim("slightly_dim", "its f is 1% low", {.stochastic = true});

/// It is drawn evenly, whatever it says of itself.
template <Mistake Made>
class Phase final : public media::PhaseFunction {
public:
    explicit Phase(const NoSettings&) {}

    float evaluate(float cosine) const override {
        return sphere_pdf * (Made == Mistake::lopsided ? 1 + 0.2f * cosine : 0.97f);
    }
    float sample_cosine(float u) const override { return 2 * u - 1; }
    float pdf(float cosine) const override { return Made == Mistake::lopsided ? evaluate(cosine) : sphere_pdf; }
};

const Registration<Phase<Mistake::lopsided>, NoSettings> missampled_phase("missampled_phase", "");
const Registration<Phase<Mistake::gain>, NoSettings> lossy_phase("lossy_phase", "");

}  // namespace
