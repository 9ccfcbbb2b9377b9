// Colours as spectra, lamps' spectra, and the choice of wavelengths.

#include "tests/support/spectra.h"

#include "core/colour/curves.h"
#include "core/colour/wavelength_sampler.h"
#include "core/math/statistics.h"
#include "core/simd/wavelength_pack.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

using spectral::SpectrumType;
using spectral::Wavelengths;

/// Half of its channels lie at or near the faces of the cube, where the fit is hardest.
Spectrum awkward_colour(Rng& rng) {
    return Spectrum::generate([&](int /*channel*/) {
        const float u = rng.uniform();
        return std::array{0.f, 1.f, sqr(sqr(u)), 1 - sqr(sqr(u)), u, u, u, u}[rng.bits() % 8];
    });
}

TEST_CASE("any RGB colour comes back from its spectrum within 0.5% under white light") {
    Rng rng(1);
    for (int trial = 0; trial < 2000; ++trial) {
        const Spectrum rgb = awkward_colour(rng);
        for (const SpectrumType type : {SpectrumType::albedo, SpectrumType::unbounded}) {
            const Spectrum given =
                type == SpectrumType::albedo ? rgb : 7 * rgb - (trial % 4 == 0 ? 0.5f : 0) * rgb.largest();
            float highest = 0;
            const Spectrum seen = rgb_of([&](double nanometres) {
                const float value = lift(given, type, Wavelengths::single(static_cast<float>(nanometres)))[0];
                highest = std::max(highest, value);
                return value * cie::daylight(nanometres);
            });
            check_light(seen, given, 0.005);
            if (type == SpectrumType::albedo) CHECK(highest <= 1);
        }
    }
}

TEST_CASE("a pack lifts colours and reads curves as one path does") {
    Rng rng(2);
    const spectral::WavelengthSampler sampler({});
    std::vector<Wavelengths> paths;
    SpectrumPack colours;
    for (uint32_t lane = 0; lane < pack_size; ++lane) {
        spectral::WavelengthSampler::Weights weights;
        paths.push_back(sampler.sample(rng.uniform(), weights));
        colours.set(lane, lane == 1 ? 0.3f : awkward_colour(rng));
    }
    auto pack = spectral::WavelengthPack::gather(paths, lane_numbers());
    const SpectrumPack lifted = pack.lift(colours, SpectrumType::illuminant);
    const SpectrumPack shares = pack.terminate_secondary(true);
    for (uint32_t lane = 0; lane < pack_size; ++lane) {
        check_light(lifted[lane], lift(colours[lane], SpectrumType::illuminant, paths[lane]), 1e-4);
        CHECK(shares[lane] == paths[lane].terminate_secondary());
        CHECK(pack.terminate_secondary(true)[lane] == 1);
    }
}

TEST_CASE("wavelengths follow a spiky lamp, and their weights give any light its colour") {
    const spectral::Curve spike = spectral::curve_of({{{588.9, 0}, {589, 10}, {589.1, 0}}});
    const std::array lamps{spectral::WavelengthSampler::Lamp{&spike, 1}};
    const spectral::WavelengthSampler sampler(lamps);
    constexpr int count = 1 << 16;
    std::array<Spectrum, 2> sums;
    std::array<int, 3> heroes{};
    Estimate luminance;
    for (int i = 0; i < count; ++i) {
        spectral::WavelengthSampler::Weights weights;
        const Wavelengths drawn = sampler.sample((static_cast<float>(i) + 0.5f) / count, weights);
        CHECK(std::ranges::is_sorted(drawn.lengths, std::greater()));
        ++heroes[drawn.hero];
        sums[0] += weights.to_rgb(drawn(spike));
        sums[1] += weights.to_rgb(drawn(spectral::daylight()));
        luminance.add(weights.to_rgb(drawn(spike)).luminance());
    }
    check_light(sums[0] / count, colour_of_line(589), 0.002);
    check_light(sums[1] / count, 1, 0.002);
    CHECK(std::ranges::max(heroes) - std::ranges::min(heroes) <= 1);
    // Wavelengths that followed the eye alone would have a relative variance of 400.
    CHECK(luminance.variance() * count / sqr(luminance.mean()) < 0.2);
}

TEST_CASE("blackbodies and standard illuminants have their published chromaticities, in RGB too") {
    struct Lamp {
        std::string spec;
        Vec2 chromaticity;
    };
    // These are from CIE 15:2018, and from Wyszecki and Stiles's table of the Planckian locus.
    for (const auto& [spec, published] : {Lamp{"blackbody:temperature=2856:luminance=1", {0.44754f, 0.40743f}},
                                          {"blackbody:temperature=6500:luminance=1", {0.3135f, 0.3237f}},
                                          {"blackbody:temperature=10000:luminance=1", {0.2807f, 0.2884f}},
                                          {"d65", {0.3127f, 0.3290f}},
                                          {"illuminant:standard=A", {0.44758f, 0.40745f}},
                                          {"illuminant:standard=d50", {0.3457f, 0.3585f}},
                                          {"illuminant:standard=E", {0.3333f, 0.3333f}},
                                          {"illuminant:standard=F2", {0.3721f, 0.3751f}},
                                          {"illuminant:standard=F11", {0.3805f, 0.3769f}},
                                          {"illuminant:standard=LED-B3", {0.3756f, 0.3723f}}}) {
        for (const std::string& setting : {spectral_setting, std::string()}) {
            CAPTURE(spec);
            const Spectrum rgb =
                colour_of(setting + camera({0, 0, 1}, {}) + sky_of(element("spectrum", "radiance", spec)), "mis", 256);
            const float x = 3 * (rgb * Spectrum(0.412453f, 0.357580f, 0.180423f)).mean();
            const float z = 3 * (rgb * Spectrum(0.019334f, 0.119193f, 0.950227f)).mean();
            CHECK(rgb.luminance() == near(1, 0.004));
            CHECK(std::abs(x / (x + rgb.luminance() + z) - published.x) < 6e-4f);
            CHECK(std::abs(rgb.luminance() / (x + rgb.luminance() + z) - published.y) < 6e-4f);
        }
    }
    // Platinum freezes at 2042 K, and by the candela's old definition then has 600,000 to a square metre.
    const std::string platinum = R"(<blackbody name="radiance" temperature="2042K"/>)";
    CHECK(683 * cie::luminance_integral * colour_of(camera({0, 0, 1}, {}) + sky_of(platinum), "mis", 1).luminance() ==
          near(6e5, 0.01));
}

TEST_CASE("each way to write a spectrum gives the light that it names") {
    const Folder folder;
    folder.write("ramp é.spd", "\xEF\xBB\xBF# A ramp\r\n400\t0\r\n\r\n 700  3 # its top\r\n");
    folder.write("ramp.csv", "400,0\n700; 3\n");
    const auto ramp = [](double nanometres) {
        return nanometres > 400 && nanometres < 700 ? (nanometres - 400) / 100 : 0;
    };
    const auto lists = [](const std::string& type, const std::string& wavelengths, const std::string& values) {
        return fmt::format(R"(<spectrum name="radiance" type="{}">{}<string name="values" value="{}"/></spectrum>)",
                           type, wavelengths, values);
    };
    const std::vector<std::pair<std::string, std::function<double(double)>>> cases{
        {curve("radiance", "400:0, 700:3"), ramp},
        {R"(<spectrum name="radiance" filename="ramp é.spd"/>)", ramp},
        {R"(<spectrum name="radiance" filename="ramp.csv"/>)", ramp},
        {lists("regular", R"(<float name="wavelength_min" value="400"/><float name="lambda_max" value="700"/>)",
               "0, 1, 2, 3"),
         ramp},
        {lists("irregular", R"(<string name="wavelengths" value="400, 450, 700"/>)", "0, 0.5, 3"), ramp},
        {curve("radiance", "2"), [](double) { return 2; }},
        {element("spectrum", "radiance", "uniform:value=2"), [](double) { return 2; }},
        {element("spectrum", "radiance", "srgb:color=0.5,0.5,0.5"), [](double) { return 0.5; }},
        {R"(<float name="radiance" value="2"/>)", [](double nanometres) { return 2 * cie::daylight(nanometres); }},
        {element(
             "spectrum", "radiance", "d65",
             lists("irregular", R"(<string name="wavelengths" value="400, 700"/>)", "0, 3").replace(16, 8, "color")),
         [&](double nanometres) { return ramp(nanometres) * cie::daylight(nanometres); }}};
    for (const auto& [text, spectrum] : cases) {
        CAPTURE(text);
        const std::string lamp = shape("rectangle", "", R"(<emitter type="area">)" + text + "</emitter>");
        for (const std::string& light : {sky_of(text), lamp})
            check_light(colour_of(spectral_setting + camera({0, 0, 1}, {}) + light, "mis", 256, folder),
                        rgb_of(spectrum), 0.004);
    }
}

TEST_CASE("a bad curve is refused or warned of, at its file and line") {
    const Folder folder;
    const auto scene_with = [&](const std::string& reflectance) {
        return TestScene(spectral_setting + camera({0, 0, 1}, {}) + white_sky + "\n" +
                             shape("sphere", "", bsdf("diffuse", reflectance)),
                         {}, folder)
            .warnings();
    };
    const auto refused = [&](const std::string& reflectance) { return refusal([&] { scene_with(reflectance); }); };
    for (const char* third_line : {"450 0.2", "600", "600 half", "600 nan", "600 0,5"}) {
        folder.write("bad.spd", fmt::format("400 0.1\n500 0.2\n{}\n700 0.3\n", third_line));
        CHECK(mentions(refused(R"(<spectrum name="reflectance" filename="bad.spd"/>)"), "bad.spd:3"));
    }
    CHECK(mentions(refused(curve("reflectance", "500:1, 400:1")), "scene.xml:6: wavelengths must rise"));
    CHECK(mentions(refused(element("spectrum", "reflectance", "irregular:wavelengths=400 500:values=1")),
                   "2 wavelengths, but 1"));
    CHECK(mentions(refused(element("spectrum", "reflectance", "illuminant:standard=F13")), "F12"));
    CHECK(mentions(scene_with(curve("reflectance", "0.4:1, 0.7:1")).at(0), "must be in nanometres"));
    CHECK(mentions(scene_with(curve("reflectance", "400:0.2, 700:1.5")).at(0),
                   "scene.xml:6: bsdf 'diffuse': 'reflectance': it is 1.5 at 700 nm"));
    CHECK(scene_with(curve("reflectance", "400:0.2, 700:1")).empty());
}

}  // namespace
}  // namespace nacre::test
