#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <csignal>

#include "app/compare/comparison.h"
#include "app/compare/flip.h"
#include "core/math/statistics.h"
#include "integrators/renderer.h"
#include "io/files.h"
#include "io/image/image_files.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

Comparison cornell(const Folder& folder, uint32_t samples, const std::string& seed = "") {
    return {.scene = {.file = project_file("scenes/cornell.xml"), .integrator = "mis", .size = "32x32", .seed = seed},
            .budget = {.samples = samples},
            .cache = folder / "cache",
            .folder = folder / "out"};
}

SceneOptions& enter(Comparison& comparison, const std::string& name) {
    return comparison.variants.emplace_back(Comparison::Variant{name, comparison.scene}).scene;
}

TEST_CASE("the verdict flags whitted, a depth limit of 3 and a 2% error, and clears nee") {
    const Folder folder;
    Console console(true);
    std::string text(MappedFile(project_file("scenes/cornell.xml")).bytes());
    Comparison comparison = cornell(folder, 128);
    enter(comparison, "whitted").integrator = "whitted";
    enter(comparison, "shallow").max_depth = "3";
    enter(comparison, "bright").file =
        folder.write("bright.xml", text.replace(text.find("18, 14, 8"), 9, "18.36, 14.28, 8.16"));
    enter(comparison, "nee").integrator = "nee";
    enter(comparison, "random").sampler = "independent";
    const std::vector<Standing> standings = compare(comparison, console)->standings;
    for (size_t i = 0; i < 4; ++i) CHECK(standings[i].verdict.biased == (i < 3));
    CHECK(standings[4].slope_by_samples == near(-1, 0.25));
    CHECK(standings[4].efficiency_interval[0] < standings[4].efficiency);

    // A file does not say how noisy it is. The first is noisier than the contestants together, and could hide 2%.
    comparison.reference = folder / "file.exr";
    comparison.variants.resize(4);
    const std::string box = fmt::format(R"(<include filename="{}"/>)", project_file("scenes/cornell.xml").string());
    for (const auto& [samples, verdict] : {std::pair(512, std::optional<bool>()), {16384, false}}) {
        write_image(comparison.reference,
                    TestScene(box, {.sampler = "independent", .size = "32x32", .seed = "9"}).render(samples).picture());
        const std::vector<Standing> against_file = compare(comparison, console)->standings;
        CHECK(against_file[0].verdict.biased == true);
        CHECK(against_file[3].verdict.biased == verdict);
    }
}

TEST_CASE("over 300 seeds the verdict flags nee against mis no more than one time in a hundred allows") {
    // A lamp and a ball that shades some of the floor give noise that a few samples can measure.
    const std::string room = camera({0, -2, 1}, {}, 1) + shape("rectangle", R"(<scale value="3"/>)", bsdf("diffuse")) +
                             shape("rectangle", R"(<rotate x="1" angle="180"/><translate z="2"/>)", glow(1)) +
                             shape("sphere", R"(<scale value="0.2"/><translate z="1"/>)", "");
    std::array<TestScene, 2> tests{TestScene(room, {.integrator = "nee", .size = "16x16"}),
                                   TestScene(room, {.integrator = "mis", .size = "16x16"})};
    uint32_t replica = 0;
    const auto ensemble_of = [&](TestScene& test) {
        std::vector<Picture> runs;
        for (int run = 0; run < 4; ++run) {
            Film film{FilmState(test.scene().camera().film().layout())};
            Renderer(test.scene(), test.loaded().integrator(), {.replica = ++replica}).render(film, {.samples = 16});
            runs.push_back(film.at_rest().picture());
        }
        return Ensemble(runs);
    };
    int flagged = 0;
    int cleared = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const Ensemble contestant = ensemble_of(tests[0]);
        const std::optional<bool> biased = judge(contestant, ensemble_of(tests[1])).biased;
        flagged += biased == true ? 1 : 0;
        cleared += biased == false ? 1 : 0;
    }
    // A true rate of 1% stays within this 99.6% of the time, and one of 5% does so 3% of the time.
    CHECK(flagged <= 8);
    CHECK(flagged + cleared == 300);
}

TEST_CASE("a changed table gives a new reference, with a warning if the plugin has read it by itself") {
    for (const std::string type : {"known_table", "hidden_table"}) {
        const Folder folder;
        std::filesystem::copy_file(NACRE_PLUGINS "/libresearcher.so", folder / "r.so");
        folder.write("a.xml", R"(<scene version="3.0.0">)" + white_sky + camera({0, 0, 1}, {}) +
                                  shape("rectangle", "", bsdf(type + ":filename=table.txt")) + "</scene>");
        for (const std::string albedo : {"0.5", "0.5", "0.6"}) {
            folder.write("table.txt", albedo);
            const Result result =
                run(folder, "compare a.xml --plugin r.so --integrators mis --spp 16 --cache c -o out");
            CHECK(mentions(result.messages, "stale") == (albedo == "0.6" && type == "hidden_table"));
            CHECK(mean_of(decode(read_image(folder / "out/reference.exr"))) == near(std::stod(albedo), 0.01));
        }
    }
}

TEST_CASE("a comparison keeps every run, and writes the figures and the table of a paper") {
    const Folder folder;
    Console console(true);
    Comparison comparison = cornell(folder, 4);
    comparison.threads = 1;
    comparison.insets = {"0,0,8,8"};
    enter(comparison, "50% \\input{a_b}").integrator = "whitted";
    const Results results = *compare(comparison, console);
    const auto data = nlohmann::json::parse(folder.read("out/results.json"));
    CHECK(data["threads"] == 1);
    const auto picture = [&](const std::string& name) { return decode(read_image(folder / "out" / name)); };
    for (size_t run = 0; run < 4; ++run)
        CHECK(picture(data["integrators"][0]["runs"][run]["image"]).pixels == results.standings[0].runs[run].pixels);
    CHECK(results.standings[0].runs[0].pixels != results.standings[0].runs[1].pixels);
    CHECK(mentions(folder.read("out/results.tex"), R"({50\% \textbackslash{}input\{a\_b\}} & 4 &)"));

    // Only bounces light the ceiling, so whitted's error is large there. The reference is the strip's last column.
    const std::string name = "50___input_a_b_.png";
    CHECK(picture(name).at(8, 2).largest() == 0);
    CHECK(picture("errors/" + name).at(8, 2).mean() > 0.2);
    const Picture strip = picture("insets.png");
    CHECK(strip.at(strip.width - 12, 60) == picture("reference.png").at(7, 2));
    comparison.insets = {"30,0,8,8"};
    CHECK(mentions(refusal([&] { compare(comparison, console); }), "--inset"));
}

TEST_CASE("too few samples give no verdict") {
    const Folder folder;
    Console console(true);
    Comparison comparison = cornell(folder, 1);
    enter(comparison, "naive").integrator = "naive";
    CHECK(compare(comparison, console)->standings[0].verdict.text() == "not enough samples");
}

TEST_CASE("the reference's own noise is taken out of the errors") {
    Rng rng(1);
    const auto noisy = [&](float deviation) {
        std::vector<Picture> runs(4, Picture{64, 64, {}});
        for (Picture& run : runs) {
            for (int i = 0; i < 64 * 64; ++i)
                run.pixels.emplace_back(1 + deviation * std::sqrt(12.f) * (rng.uniform() - 0.5f));
        }
        return runs;
    };
    CHECK(errors_against(noisy(0.02f), Ensemble(noisy(0.04f))).mse == near(sqr(0.02), 0.08));
    CHECK(critical_t(0.05, 3) == near(3.182, 0.02));
    CHECK(critical_t(0.001, 30) == near(3.646, 0.01));
}

TEST_CASE("FLIP gives the means that its authors' flip-evaluator gives") {
    Picture reference{48, 40, {}};
    Picture picture = reference;
    for (int i = 0; i < 48 * 40; ++i) {
        const auto [row, x] = std::div(i, 48);
        const Spectrum value(static_cast<float>(x) / 48, static_cast<float>(row) / 40,
                             (x / 6 + row / 5) % 2 == 0 ? 0.8f : 0.1f);
        reference.pixels.push_back(value);
        picture.pixels.push_back(value * (i % 7 == 0 ? 0.3f : 0.95f));
    }
    CHECK(std::abs(mean_value(flip_of_displayed(picture, reference)) - 0.26713) < 1e-4);
    reference.pixels[100] = 60;
    CHECK(std::abs(mean_value(flip_of_radiance(picture, reference)) - 0.23429) < 1e-4);
    CHECK(mean_value(flip_of_radiance(reference, reference)) == 0);
}

TEST_CASE("a stopped comparison resumes, and ends with the same pictures") {
    const Folder folder;
    std::filesystem::copy_file(project_file("scenes/cornell.xml"), folder / "=box.xml");
    const std::string line =
        "compare =box.xml --size 48x48 --spp 96 --integrators mis,bdpt --reference-factor 0.2 --cache cache -o ";
    Program first(folder.path(), words(line + "a"));
    first.await("rendering 4 runs");
    wait_until([&] {
        first.signal(SIGUSR1);
        return !std::filesystem::is_empty(folder / "a/unfinished");
    });
    first.signal(SIGTERM);
    CHECK(first.finish().status == 75);
    CHECK(mentions(run(folder, line + "a").messages, "resuming"));
    CHECK(mentions(run(folder, line + "b").messages, "in the cache"));
    const auto difference = nlohmann::json::parse(run(folder, "diff --json a/bdpt.exr b/bdpt.exr").output);
    CHECK(difference["rmse"] == 0);
    const auto results = nlohmann::json::parse(folder.read("a/results.json"));
    CHECK(results["integrators"][1]["spp"] == 96);
    CHECK(mentions(folder.read("a/results.csv"), "\n\"'=box.xml\",\"mis\",96,"));
    CHECK(!std::filesystem::exists(folder / "a/unfinished"));
}

TEST_CASE("bad contestants and references are refused before any rendering") {
    const Folder folder;
    std::filesystem::copy_file(project_file("scenes/cornell.xml"), folder / "box.xml");
    write_image(folder / "small.exr", {1, 1, {1}});
    for (const auto& [options, cause] :
         {std::pair("--integrators mis,bdtp", "did you mean 'bdpt'"),
          std::pair("--integrators mis --reference small.exr", "is 1x1"),
          std::pair("--variant a=--size=8x8", "another size"), std::pair("--variant a=--spp=8", "--spp")}) {
        const Result result = run(folder, std::string("compare box.xml --time 1h --cache cache -o out ") + options);
        INFO(result.messages);
        CHECK(result.status == 2);
        CHECK(mentions(result.messages, cause));
        CHECK(!std::filesystem::exists(folder / "out"));
    }
}

}  // namespace
}  // namespace nacre::test
