#include "app/job/sequence.h"

#include <fmt/format.h>

#include "app/job/display.h"
#include "app/job/layered_image.h"
#include "app/job/loaded_scene.h"
#include "app/job/resident_scene.h"
#include "app/job/running_render.h"
#include "core/text/words.h"

namespace nacre::sequence {
namespace {

namespace fs = std::filesystem;

/// The number takes the place of the last run of # in the file's name, or else goes before its extension.
fs::path numbered(fs::path file, int frame) {
    if (file.empty()) return file;
    std::string name = file.filename().string();
    if (name.find("%0") != std::string::npos) throw InputError({file.string()}, "write #### for the frame's number");
    if (name.find('#') == std::string::npos) name = file.stem().string() + ".####" + file.extension().string();
    const size_t end = name.rfind('#') + 1;
    const size_t start = name.find_last_not_of('#', end - 1) + 1;
    return file.replace_filename(name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start)));
}

SceneOptions at_frame(SceneOptions options, int frame) {
    options.defines.push_back(fmt::format("frame={}", frame));
    return options;
}

std::string measured_on(SceneOptions options, const std::string& spec) {
    Diagnostics quiet([](const std::string&) {});
    const FilmLayout layout = LoadedScene(options, quiet).scene().camera().film().layout();
    const int shrink = (std::max(layout.width, layout.height) - 1) / 160 + 1;
    options.size = fmt::format("{}x{}", std::max(layout.width / shrink, 1), std::max(layout.height / shrink, 1));
    options.crop.clear();
    const LoadedScene small(options, quiet);
    const auto image = compositing::develop_light(render(small.scene(), small.integrator(), {.samples = 64}));
    return Display(spec).held_at(image.picture, image.alpha());
}

/// A tone map that adapts would flicker, so it is fixed on a small render of the frame that the scene gives without
/// --frames. That is the same whichever frames are rendered, and on whichever machine.
std::string held_tone_map(const RenderJob& job, int first_frame, Console& console) {
    Diagnostics quiet([](const std::string&) {});
    std::string spec = job.output.tone_map;
    if (spec.empty()) spec = LoadedScene(at_frame(job.scene, first_frame), quiet).tone_map();
    if (spec.empty() || Display(spec).held_at({1, 1, {1}}) == spec) return spec;
    try {
        spec = measured_on(job.scene, spec);
    } catch (const InputError&) {
        spec = measured_on(at_frame(job.scene, first_frame), spec);
        console.warn(
            fmt::format("the scene has no default frame that loads, so frame {0} sets the exposure; give -D frame={0} "
                        "to keep that for other frames",
                        first_frame));
    }
    console.note("every frame has the tone map " + spec);
    return spec;
}

}  // namespace

std::vector<int> parse_frames(std::string_view text) {
    const auto number = [&](std::string_view word) {
        const double value = to_number(trim(word)).value_or(-1);
        if (!(value >= 0 && value <= 1e9 && value == std::floor(value)))
            throw InputError({"--frames"},
                             fmt::format("'{}' should be A..B or A..B:STEP, in whole numbers from 0", text));
        return static_cast<int>(value);
    };
    const size_t colon = text.find(':');
    const std::string_view range = text.substr(0, colon);
    const size_t dots = range.find("..");
    const int first = number(range.substr(0, dots));
    const int last = dots == std::string_view::npos ? first : number(range.substr(dots + 2));
    const int step = colon == std::string_view::npos ? 1 : number(text.substr(colon + 1));
    constexpr int most_frames = 100'000;
    if (last < first || step == 0 || (last - first) / step >= most_frames)
        throw InputError({"--frames"}, fmt::format("'{}' should rise, through at most {} frames", text, most_frames));
    std::vector<int> frames;
    for (int frame = first; frame <= last; frame += step) frames.push_back(frame);
    return frames;
}

std::vector<RenderJob> jobs_for_frames(const RenderJob& job, Console& console) {
    if (job.output.receiver)
        throw InputError({"--frames"}, "this call gives one picture, so set the define 'frame' in a loop");
    const std::vector<int> frames = parse_frames(job.frames);
    RenderJob common = job;
    common.frames.clear();
    common.shard = {};
    common.keeps_finished_images = true;
    if (job.start != RenderJob::Start::overwrite) common.start = RenderJob::Start::resume;
    if (job.output.files.empty()) common.output.files.emplace_back(job.scene.file.stem().string() + ".exr");
    // Each frame reads the scene again, and warns then.
    Diagnostics quiet([](const std::string&) {});
    const SceneOptions first = at_frame(job.scene, frames[0]);
    common.scene.resident = std::make_shared<memory::ResidentScene>(
        blame({"--frames"}, "", [&] { return read_description(first, quiet); }), first);
    with_threads(job.threads, [&] { common.output.tone_map = held_tone_map(common, frames[0], console); });

    std::vector<RenderJob> jobs;
    for (size_t i = job.shard.index; i < frames.size(); i += job.shard.count) {
        RenderJob& one = jobs.emplace_back(common);
        one.scene = at_frame(common.scene, frames[i]);
        for (fs::path& file : one.output.files) file = numbered(file, frames[i]);
        one.checkpoint = numbered(one.checkpoint, frames[i]);
        one.stats = numbered(one.stats, frames[i]);
    }
    if (jobs.empty()) console.warn("there are too few frames for this shard to have any");
    return jobs;
}

}  // namespace nacre::sequence
