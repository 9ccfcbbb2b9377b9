// Single models against values that can be worked out by hand.

#include <fmt/ranges.h>

#include "app/bsdf/loaded_bsdf.h"
#include "tests/support/bsdfs.h"
#include "tests/support/measured_files.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

const Vec3 straight_up{0, 0, 1};

Spectrum mirror_weight(const Bsdf& bsdf, const Vec3& wo) { return mean_delta_lobes(bsdf, wo).at(0).weight; }

TEST_CASE("models that make up for lost energy have an albedo of 1") {
    for (const char* spec : {"orennayar:reflectance=1:roughness=1", "ggx:alpha=0.9:multiscatter=true",
                             "gtr:alpha=0.5:gamma=1.5:multiscatter=true"}) {
        CAPTURE(std::string(spec));
        for (const double degrees : {0., 45., 80.})
            CHECK(albedo_of(*TestBsdf(spec), direction_at(degrees), 200000).mean() == near(1, 0.01));
    }
    // At alpha = 1 the facets are uniform, and light from above keeps 1 - ln 2.
    CHECK(albedo_of(*TestBsdf("ggx:alpha=1"), straight_up, 200000).mean() == near(1 - std::numbers::ln2, 0.01));
}

TEST_CASE("brushed facets that make up for lost energy have an albedo of 1 along their grooves too") {
    const TestBsdf brushed("ggx:alpha_u=0.001:alpha_v=1:multiscatter=true");
    for (const float turns : {0.f, 0.003f, 0.01f, 0.02f, 0.1f, 0.25f})
        CHECK(albedo_of(*brushed, direction_at(89, turns), 400000).mean() == near(1, 0.004));
}

TEST_CASE("Ward's bounded variant conserves energy") {
    for (const char* spec : {"ward:alpha=0.01", "ward:alpha_u=0.05:alpha_v=0.6", "ward:alpha=1"}) {
        for (const double degrees : {0., 60., 89.})
            CHECK(albedo_of(*TestBsdf(spec), direction_at(degrees), 100000).mean() < 1.005);
    }
}

TEST_CASE("highlights have their papers' peaks") {
    const auto peak = [](const std::string& spec) { return mean_value(*TestBsdf(spec), straight_up, straight_up)[0]; };
    for (const std::string facets : {"ggx", "gtr", "cooktorrance", "ward"})
        CHECK(peak(facets + ":alpha=0.25") == near(4 / pi, 1e-4));
    CHECK(peak("phong:exponent=18") == near(10 / pi, 1e-4));
    CHECK(peak("lafortune:cz=0.9:exponent=10") == near(std::pow(0.9, 10), 1e-4));
    CHECK(peak("ashikhminshirley:diffuse_reflectance=0:specular_reflectance=1:exponent_u=15:exponent_v=3") ==
          near(1 / pi, 1e-4));
}

TEST_CASE("quarter-wave films have the reflectance of their admittances") {
    const auto reflectance = [](const std::string& films) {
        return mirror_weight(
            *TestBsdf("thinfilm:wavelength=600:" + films, {bsdf_node("dielectric:int_ior=2.25:ext_ior=1")}),
            straight_up)[0];
    };
    CHECK(reflectance("film_eta=1.5:thickness=100") < 1e-6);
    // A half wave is as good as absent.
    CHECK(reflectance("film_eta=1.5:thickness=200") == near(sqr(1.25 / 3.25), 1e-4));
    const double admittance = sqr(2.5 / 1.5) * 2.25;
    CHECK(reflectance("film_eta=2.5,1.5:thickness=60,100") == near(sqr((admittance - 1) / (admittance + 1)), 1e-4));
}

TEST_CASE("a thick film is grey, and reflects as a pane does") {
    const Spectrum reflected = mirror_weight(
        *TestBsdf("thinfilm:thickness=20000:film_eta=1.5", {bsdf_node("dielectric:int_ior=1:ext_ior=1")}), straight_up);
    for (int channel = 0; channel < 3; ++channel) CHECK(reflected[channel] == near(0.08 / 1.04, 0.02));
}

TEST_CASE("a film with sharp resonances has the colour that Airy's formula gives") {
    const double eta = 0.01;
    const double finesse = sqr((1 - sqr(eta)) / (2 * eta));
    SpectralCurve transmitted;
    for (double nanometres = 385; nanometres < 760; nanometres += 0.1)
        transmitted.points.push_back(
            {nanometres, 1 / (1 + finesse * sqr(std::sin(2 * std::numbers::pi * eta * 1e5 / nanometres)))});
    const Spectrum reflected = mirror_weight(
        *TestBsdf("thinfilm:thickness=1e5:film_eta=0.01", {bsdf_node("dielectric:int_ior=1:ext_ior=1")}), straight_up);
    for (int channel = 0; channel < 3; ++channel)
        CHECK(std::abs(1 - reflected[channel] - transmitted.as_reflectance()[channel]) < 1e-3);
}

TEST_CASE("a film's tables give what is computed without them, also among the indices of a stack") {
    const TestBsdf film("thinfilm:thickness=350", {bsdf_node("dielectric:int_ior=1.7")});
    const BsdfContext under_coat{.outer_ior = 1.5f};
    const auto reflectances = [&] {
        std::vector<Spectrum> all;
        all.reserve(5);
        for (const double degrees : {0., 33., 70., 125., 160.})
            all.push_back(film->sample(direction_at(degrees), {}, under_coat)->weight);
        return all;
    };
    const std::vector<Spectrum> computed = reflectances();
    film->anticipate(under_coat);
    const std::vector<Spectrum> tabulated = reflectances();
    CHECK((tabulated != computed));
    for (size_t i = 0; i < computed.size(); ++i) CHECK(tabulated[i][1] == near(computed[i][1], 1e-3));
}

TEST_CASE("HTSG's mirror lobe fades by the Rayleigh factor") {
    const double phase = 4 * std::numbers::pi * 0.03 / 0.5;
    CHECK(mirror_weight(*TestBsdf("htsg:sigma0=0.03:tau=5:wavelength=500"), straight_up)[0] ==
          near(std::exp(-sqr(phase)), 1e-3));
}

TEST_CASE("measured files give back what they hold") {
    const Folder folder;
    const auto load = [&](const std::string& name, const std::string& bytes) {
        return TestBsdf("measured:filename=" + folder.write(name, bytes).string());
    };

    // A half angle of 30.5 degrees, and a difference of 20.5.
    const Spectrum merl = mean_value(*load("a.BINARY", merl_of_indices()), direction_at(51), direction_at(10));
    CHECK(merl[0] == near((1 + std::floor(90 * std::sqrt(30.5 / 90))) / 1000, 1e-5));
    CHECK(merl[1] == near(0.021, 1e-5));

    const Spectrum rgl = mean_value(*load("a.bsdf", rgl_of_constants()), direction_at(30), direction_at(60, 0.4f));
    for (int channel = 0; channel < 3; ++channel) CHECK(rgl[channel] == near(0.2 * (channel + 1), 1e-5));

    // Light that comes down the normal is the first column, and the patch a quarter turn round is the third row.
    const TestBsdf klems = load("a.xml", klems_of_counts());
    CHECK(mean_value(*klems, direction_at(60, 0.25f), straight_up)[0] == near(0.11, 1e-6));
    CHECK(mean_value(*klems, direction_at(120, 0.25f), straight_up)[0] == near(0.011, 1e-6));
    CHECK(mean_value(*klems, straight_up, direction_at(120, 0.25f))[0] == near(0.011, 1e-6));
}

TEST_CASE("a Klems file keeps its colour, and may only name a standard basis") {
    const Folder folder;
    const auto reflectance = [&](const std::string& basis, int patches, const std::map<std::string, double>& bands) {
        std::string text =
            "<WindowElement><Optical><Layer><DataDefinition><IncidentDataStructure>Columns</IncidentDataStructure>"
            "<AngleBasis><AngleBasisName>LBNL/Klems " +
            basis + "</AngleBasisName></AngleBasis></DataDefinition>";
        for (const auto& [band, value] : bands) {
            text += fmt::format(
                "<WavelengthData>{}<WavelengthDataBlock><WavelengthDataDirection>Reflection "
                "Back</WavelengthDataDirection>"
                "<ScatteringData>{}</ScatteringData></WavelengthDataBlock></WavelengthData>",
                band, fmt::join(std::vector(static_cast<size_t>(sqr(patches)), value), " "));
        }
        const TestBsdf klems("measured:filename=" +
                             folder.write("a.xml", text + "</Layer></Optical></WindowElement>").string());
        return mean_value(*klems, straight_up, straight_up);
    };
    const std::string visible = "<Wavelength>Visible</Wavelength>";
    for (const auto& [basis, patches] : {std::pair("Full", 145), {"Half", 77}, {"Quarter", 41}})
        CHECK(reflectance(basis, patches, {{visible, 0.1}})[2] == near(0.1, 1e-6));
    // This is a tenth of sRGB's red, relative to its white.
    for (const auto& [x, z] :
         {std::pair<std::string, std::string>("<Wavelength>CIE-X</Wavelength>", "<Wavelength>CIE-Z</Wavelength>"),
          {visible + "<DetectorSpectrum>ASTM E308 1931 X.dsp</DetectorSpectrum>",
           visible + "<DetectorSpectrum>ASTM E308 1931 Z.dsp</DetectorSpectrum>"}}) {
        const Spectrum red =
            reflectance("Quarter", 41, {{x, 0.04124 / 0.9505}, {visible, 0.02126}, {z, 0.00193 / 1.089}});
        CHECK(red[0] == near(0.1, 1e-3));
        CHECK(red[1] + red[2] < 1e-4);
    }
}

TEST_CASE("a bad material is refused with the parameter or file, and what is valid") {
    const Folder folder;
    const auto cut_short = [&](const std::string& name, const std::string& bytes) {
        return bsdf_node("measured:filename=" + folder.write(name, bytes.substr(0, bytes.size() - 40)).string());
    };
    const std::vector<std::pair<NodePtr, std::vector<std::string>>> cases{
        {bsdf_node("ggx:alpha=2"), {"alpha", "from 0.001 to 1"}},
        {bsdf_node("gtr:gamma=0"), {"gamma", "from 1 to 4"}},
        {bsdf_node("layered"), {"layered", "from 1 to 100"}},
        {bsdf_node("layer", {bsdf_node("diffuse"), bsdf_node("ggx")}), {"one must let light through"}},
        {bsdf_node("thinfilm", {bsdf_node("diffuse")}), {"bsdf 'diffuse' is none"}},
        {bsdf_node("thinfilm:thickness=1,2:film_eta=1,2,3", {bsdf_node("dielectric")}), {"lists of one length"}},
        {cut_short("a.binary", merl_of_indices()), {"a.binary", "cut short"}},
        {cut_short("a.bsdf", rgl_of_constants()), {"a.bsdf", "cut short"}},
        {cut_short("a.xml", klems_of_counts()), {"a.xml", "cut short"}}};
    for (const auto& bad : cases) {
        const std::string message = refusal([&] { TestBsdf{bad.first}; });
        CAPTURE(message);
        for (const std::string& part : bad.second) CHECK(mentions(message, part));
    }
}

TEST_CASE("Mitsuba 0.6's materials keep their meaning") {
    const Folder folder;
    const auto value = [&](const std::string& element) {
        Diagnostics diagnostics([](const std::string&) {});
        const LoadedBsdf loaded(folder.write("old.xml", "<scene version=\"0.6.0\">" + element + "</scene>"),
                                diagnostics);
        return mean_value(loaded.bsdf(), straight_up, straight_up)[0];
    };
    CHECK(value(bsdf("phong")) == near(0.5 / pi + 0.2 * 16 / pi, 1e-4));
    CHECK(value(bsdf("ward:specularReflectance=0.1")) == near(0.5 / pi + 0.1 * 25 / pi, 1e-4));
    CHECK(value(bsdf("mixturebsdf", R"(<string name="weights" value="3, 1"/>)" + bsdf("diffuse:reflectance=1") +
                                        bsdf("diffuse:reflectance=0"))) == near(0.75 / pi, 1e-4));
    // Under a coat of index 1.5, the base is lit again by the 59.63% that the coat turns back.
    CHECK(value(bsdf("coating:intIOR=1.5:extIOR=1", bsdf("diffuse"))) ==
          near(sqr(0.96 / 1.5) * 0.5 / pi / (1 - 0.5 * 0.5963), 0.005));
}

}  // namespace
}  // namespace nacre::test
