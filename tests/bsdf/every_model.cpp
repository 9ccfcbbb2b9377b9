// Holds every registered BSDF to the laws, and to the traits that it claims.

#include "bsdf/brdf/brdf.h"
#include "tests/bsdf/laws.h"
#include "tests/bsdf/specimens.h"
#include "tests/support/chi_square.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

constexpr double histogram_limit = 5;

/// Rounding can put a direction on the other side of a table's edge, or of a lobe's.
constexpr double stray_share = 0.003;

std::vector<Vec3> views_of(const Bsdf& bsdf) {
    std::vector<Vec3> views{direction_at(20, 0.1f), direction_at(75, 0.6f)};
    if (has(bsdf.lobes(), Lobe::transmission)) views.push_back(direction_at(130, 0.3f));
    return views;
}

void for_each_view(bool stochastic, const std::function<void(const Bsdf&, const Traits&, const Vec3&)>& check) {
    for_each_ordinary_specimen([&](const TestBsdf& bsdf, const Traits& traits) {
        if (has(bsdf->lobes(), Lobe::stochastic) != stochastic) return;
        for (const Vec3& wo : views_of(*bsdf)) {
            CAPTURE(wo.z);
            check(*bsdf, traits, wo);
        }
    });
}

bool conserves(const Bsdf& bsdf, const Vec3& wo, int samples) {
    const Estimate albedo = albedo_of(bsdf, wo, samples);
    return albedo.mean() <= 1.002 + 5 * std::sqrt(albedo.variance());
}

TEST_CASE("every BSDF's samples follow its pdf") {
    for_each_view(false, [](const Bsdf& bsdf, const Traits&, const Vec3& wo) {
        CHECK(sampling_excess(bsdf, wo) < chi_square_limit);
    });
}

TEST_CASE("every BSDF's weight is f cos / pdf") {
    for_each_view(false, [](const Bsdf& bsdf, const Traits&, const Vec3& wo) {
        CHECK(share_of_wrong_weights(bsdf, wo) <= stray_share);
    });
}

TEST_CASE("every BSDF that claims it is reciprocal, and its own adjoint") {
    for_each_view(false, [](const Bsdf& bsdf, const Traits& traits, const Vec3& wo) {
        if (!traits.reciprocal) return;
        CHECK(share_of_asymmetric_pairs(bsdf, wo, false) <= stray_share);
        CHECK(share_of_asymmetric_pairs(bsdf, wo, true) <= stray_share);
    });
}

TEST_CASE("every stochastic BSDF's sample weights add up to its mean value") {
    int checked = 0;
    for_each_view(true, [&](const Bsdf& bsdf, const Traits& traits, const Vec3& wo) {
        CHECK(traits.stochastic);
        CHECK(histogram_excess(bsdf, wo) < histogram_limit);
        ++checked;
    });
    CHECK(checked > 0);
}

TEST_CASE("every BSDF that claims it conserves energy, over all of its range") {
    const auto check = [](const TestBsdf& bsdf, const Traits& traits) {
        if (!traits.conserving) return;
        for (const double degrees : {0., 50., 80., 89., 130.}) {
            CAPTURE(degrees);
            CHECK(conserves(*bsdf, direction_at(degrees, 0.1f), 3000));
        }
    };
    for_each_ordinary_specimen(check);
    for_each_extreme_specimen(check);
}

TEST_CASE("every BSDF is finite at grazing angles, and at the ends of its ranges and of its random numbers") {
    const auto check = [](const TestBsdf& bsdf, const Traits&) { CHECK(stays_finite(*bsdf)); };
    for_each_ordinary_specimen(check);
    for_each_extreme_specimen(check);
}

TEST_CASE("every number and colour of every BSDF can be a texture") {
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        for (const ParameterSummary& parameter : plugin->parameters()) {
            // One table holds a film's spectrum, and a bump map's one texture is its height.
            if (plugin->name == "bumpmap" || (plugin->name == "thinfilm" && parameter.name == "wavelength")) continue;
            INFO(plugin->name, " ", parameter.name);
            if (parameter.type.starts_with("number") || parameter.type == "colour") CHECK(parameter.texturable);
        }
    }
}

enum class Fault { none, skewed_samples, lopsided, too_bright, unbounded, heavy_samples };

class FaultyLambert final : public Brdf {
public:
    explicit FaultyLambert(Fault fault) : fault_(fault) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        if (fault_ == Fault::unbounded) return 1 / (1 - wi.z);
        return inv_pi * (fault_ == Fault::lopsided ? 1 - 0.02f * wo.z : fault_ == Fault::too_bright ? 1.01f : 1);
    }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return normalize(Brdf::sample_direction(wo, u) + Vec3{0, 0, fault_ == Fault::skewed_samples ? 0.1f : 0});
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        auto sample = Brdf::sample(wo, u, context);
        if (sample && fault_ == Fault::heavy_samples) sample->weight *= 1.15f;
        return sample;
    }

private:
    Fault fault_;
};

TEST_CASE("the laws catch planted errors") {
    const Vec3 wo = direction_at(40);
    for (const Fault fault : {Fault::none, Fault::skewed_samples, Fault::lopsided, Fault::too_bright, Fault::unbounded,
                              Fault::heavy_samples}) {
        CAPTURE(static_cast<int>(fault));
        const FaultyLambert bsdf(fault);
        CHECK(stays_finite(bsdf) == (fault != Fault::unbounded));
        if (fault == Fault::unbounded) continue;
        CHECK((sampling_excess(bsdf, wo) > chi_square_limit) == (fault == Fault::skewed_samples));
        CHECK((share_of_asymmetric_pairs(bsdf, wo, false) > stray_share) == (fault == Fault::lopsided));
        CHECK((share_of_wrong_weights(bsdf, wo) > stray_share) == (fault == Fault::heavy_samples));
        CHECK(conserves(bsdf, wo, 3000) == (fault != Fault::too_bright && fault != Fault::heavy_samples));
        CHECK((histogram_excess(bsdf, wo) > histogram_limit) ==
              (fault == Fault::heavy_samples || fault == Fault::skewed_samples));
    }
}

}  // namespace
}  // namespace nacre::test
