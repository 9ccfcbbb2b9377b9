// Materials at single wavelengths, against closed forms and catalogues.

#include <complex>

#include "app/bsdf/directions.h"
#include "app/bsdf/figures.h"
#include "bsdf/channel_mixing.h"
#include "bsdf/mitsuba/metal_spectra.h"
#include "tests/support/measured_files.h"
#include "tests/support/spectra.h"

namespace nacre::test {
namespace {

using Complex = std::complex<double>;

Spectrum mirror_weight(const Bsdf& bsdf, const Vec3& wo) { return mean_delta_lobes(bsdf, wo).at(0).weight; }

/// Gives Airy's sum for one film in a vacuum.
double airy_reflectance(double degrees, double nanometres, double thickness, double film, Complex substrate) {
    const auto cosine = [&](Complex index) {
        return std::sqrt(1.0 - sqr(std::sin(radians(degrees))) / (index * index));
    };
    const Complex round_trip =
        std::exp(Complex(0, 4 * std::numbers::pi * thickness * film / nanometres) * cosine(film));
    double sum = 0;
    for (const bool is_parallel : {false, true}) {
        const auto fresnel = [&](Complex near, Complex far) {
            const Complex a = (is_parallel ? far : near) * cosine(near);
            const Complex b = (is_parallel ? near : far) * cosine(far);
            return (a - b) / (a + b);
        };
        const Complex top = fresnel(1, film);
        const Complex bottom = fresnel(film, substrate) * round_trip;
        sum += std::norm((top + bottom) / (1.0 + top * bottom)) / 2;
    }
    return sum;
}

TEST_CASE("a film's spectrum meets Airy's formula to 1e-4") {
    SpectralBsdf on_glass(bsdf("thinfilm:thickness=620:film_eta=2.1", bsdf("dielectric:int_ior=1.5:ext_ior=1")));
    SpectralBsdf on_metal(bsdf("thinfilm:thickness=250:film_eta=1.4",
                               bsdf("conductor", curve("eta", "360:1.6, 830:0.19") + curve("k", "360:2, 830:6.7"))));
    for (int step = 0; step < 19; ++step) {
        const auto shortest = static_cast<float>(380 + 7 * step);
        const spectral::Wavelengths wavelengths{{shortest + 270, shortest + 133, shortest}, 0, true};
        for (const double degrees : {0., 35., 80.}) {
            const Spectrum glass = mirror_weight(on_glass.at(wavelengths), direction_at(degrees));
            const Spectrum metal = mirror_weight(on_metal.at(wavelengths), direction_at(degrees));
            for (int channel = 0; channel < Spectrum::channels; ++channel) {
                const double nanometres = wavelengths.lengths[channel];
                const Complex index(1.6 - 0.003 * (nanometres - 360), 2 + 0.01 * (nanometres - 360));
                CHECK(std::abs(glass[channel] - airy_reflectance(degrees, nanometres, 620, 2.1, 1.5)) < 1e-4);
                CHECK(std::abs(metal[channel] - airy_reflectance(degrees, nanometres, 250, 1.4, index)) < 1e-4);
            }
        }
    }
    for (const auto& [nanometres, plotted] : reflectance_by_wavelength(on_glass.material(), 35).points)
        CHECK(std::abs(plotted - airy_reflectance(35, nanometres, 620, 2.1, 1.5)) < 1e-4);
}

TEST_CASE("glasses have their catalogues' indices and Abbe numbers") {
    for (const auto& [options, yellow, abbe] : {std::tuple("glass=N-BK7", 1.5168, 64.17),
                                                {"glass=baf10", 1.67003, 47.11},
                                                {"glass=FK51A", 1.48656, 84.47},
                                                {"glass=LASF9", 1.85025, 32.17},
                                                {"glass=F2", 1.62004, 36.37},
                                                {"glass=SF5", 1.67271, 32.25},
                                                {"glass=SF10", 1.72828, 28.53},
                                                {"glass=SF11", 1.78472, 25.68},
                                                {"glass=silica", 1.45846, 67.8},
                                                {"glass=sapphire", 1.7682, 72.3},
                                                {"glass=diamond", 2.4175, 55.3},
                                                {"glass=water", 1.3334, 55.7},
                                                {"int_ior=1.7:abbe=30", 1.7, 30}}) {
        for (const std::string type : {"dielectric:", "roughdielectric:"}) {
            INFO(type, std::string(options));
            SpectralBsdf glass(bsdf(type + options));
            const auto index = [&](float nanometres) { return glass.at(nanometres).inner_ior(); };
            CHECK(index(587.56f) == near(yellow, 4e-5));
            CHECK(glass.material().typical().inner_ior() == near(yellow, 4e-5));
            CHECK((index(587.56f) - 1) / (index(486.13f) - index(656.27f)) == near(abbe, 0.004));
        }
    }
    // An index keeps its last value past the end of its curve.
    CHECK(SpectralBsdf(bsdf("dielectric", curve("int_ior", "486:1.6, 656:1.5"))).at(400).inner_ior() ==
          near(1.6, 1e-6));
    CHECK(mentions(refusal([] { SpectralBsdf(bsdf("dielectric:glass=BK7:abbe=20")); }), "has its own"));
    CHECK(mentions(refusal([] { SpectralBsdf(bsdf("dielectric:abbe=0.01")); }), "so low"));
}

TEST_CASE("named metals keep their spectra, which reduce to their colours") {
    // Gold's edge is published in every handbook: it reflects about 0.39 of violet, and 0.97 of deep red.
    SpectralBsdf gold(bsdf("conductor:material=Au"));
    CHECK(mirror_weight(gold.at(400), {0, 0, 1})[0] == near(0.39, 0.03));
    CHECK(mirror_weight(gold.at(700), {0, 0, 1})[0] == near(0.97, 0.01));
    for (const char* name :
         {"Ag", "Al", "Au", "Cr", "Cu", "Cu_palik", "Hg_palik", "Ni_palik", "TiN", "V_palik", "W", "a-C"}) {
        const Metal& metal = find_metal(name);
        check_light(spectral::index_of(metal).eta.as_emission(), metal.eta, 0.005);
        check_light(spectral::index_of(metal).k.as_emission(), metal.k, 0.005);
    }
}

TEST_CASE("htsg, a stack and measured spectra are read at the path's wavelengths") {
    const Vec3 wo = direction_at(40);
    const Vec3 wi = direction_at(30, 0.5f);
    const spectral::Wavelengths wavelengths{{700, 500, 420}, 2, true};
    const Spectrum rough = mean_value(SpectralBsdf(bsdf("htsg")).at(wavelengths), wo, wi);
    for (int channel = 0; channel < Spectrum::channels; ++channel) {
        SpectralBsdf fixed(bsdf(fmt::format("htsg:wavelength={}", wavelengths.lengths[channel])));
        CHECK(rough[channel] == near(mean_value(fixed.material().typical(), wo, wi)[0], 1e-5));
    }

    SpectralBsdf stack(
        bsdf("layered:ext_ior=1", bsdf("dielectric:int_ior=1.5:abbe=5") + bsdf("diffuse:reflectance=0")));
    CHECK(stack.material().disperses());
    for (const auto& [nanometres, index] : {std::pair(587.56f, 1.5), {486.13f, 1.5699}})
        CHECK(mirror_weight(stack.at(nanometres), {0, 0, 1})[0] == near(sqr((index - 1) / (index + 1)), 0.001));

    const Folder folder;
    folder.write("spectral.bsdf", rgl_of_constants(true));
    folder.write("rgb.bsdf", rgl_of_constants());
    check_colour(
        mean_value(SpectralBsdf(bsdf("measured:filename=spectral.bsdf"), folder).at(wavelengths), wo, wi) * wi.z,
        {0.3f, 0.15f, 0.1f}, 1e-4);
    SpectralBsdf coloured(bsdf("measured:filename=rgb.bsdf"), folder);
    check_light(rgb_of([&](double nanometres) {
                    return mean_value(coloured.at(static_cast<float>(nanometres)), wo, wi)[0] * wi.z *
                           cie::daylight(nanometres);
                }),
                {0.1f, 0.2f, 0.3f}, 0.005);
}

TEST_CASE("no built-in model mixes its wavelengths, or needs to be lifted from RGB") {
    const std::string red = "0.8,0.2,0.1";
    for (const std::string& material :
         {bsdf("principled:spec_tint=1:sheen=1:sheen_tint=1:base_color=" + red),
          bsdf("principledthin:spec_trans=0.5:spec_tint=1:base_color=" + red),
          bsdf("ggx:multiscatter=true:alpha=0.6:eta=0.2,0.9,1.1:k=3,2,1.6:reflectance=" + red),
          bsdf("roughplastic:nonlinear=true:diffuse_reflectance=" + red),
          bsdf("lafortune:cx=-1,-0.9,-0.8:exponent=10,20,30"), bsdf("orennayar:reflectance=" + red),
          bsdf("ashikhminshirley:diffuse_reflectance=" + red), bsdf("classicshading:diffuse=" + red),
          bsdf("classicspecular:reflectance=" + red), bsdf("thinfilm", bsdf("roughconductor:material=Cu")),
          bsdf("blendbsdf:weight=0.5", bsdf("htsg") + bsdf("difftrans:transmittance=" + red))}) {
        CAPTURE(material);
        const SpectralBsdf built(material);
        CHECK(built.material().follows_wavelengths());
        CHECK(!spectral::find_channel_mixing(built.material()));
    }
}

}  // namespace
}  // namespace nacre::test
