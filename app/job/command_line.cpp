#include "app/job/command_line.h"

#include <fmt/format.h>

#include "core/text/words.h"

namespace nacre {
namespace {

struct Arguments {
    std::vector<std::string> words;

    /// As one word, since a value may start with a dash.
    void add(const std::string& option, const std::string& value) {
        if (!value.empty()) words.push_back(option + (option.starts_with("--") ? "=" : "") + value);
    }

    template <class T>
    void add(const std::string& option, const std::vector<T>& values) {
        for (const T& value : values) add(option, std::string(value));
    }

    template <class T>
    void add(const std::string& option, const std::optional<T>& number) {
        if (number) add(option, fmt::format("{}", *number));
    }

    void flag(const std::string& option, bool is_on) {
        if (is_on) words.push_back(option);
    }
};

}  // namespace

std::vector<std::string> scene_arguments(const SceneOptions& scene) {
    const std::string file = scene.file.string();
    Arguments arguments{{file.starts_with('-') ? "./" + file : file}};
    arguments.add("--plugin", scene.plugins);
    arguments.add("--format", scene.format);
    if (scene.environment) arguments.add("--environment", scene.environment->string());
    arguments.add("-D", scene.defines);
    arguments.add("--set", scene.sets);
    arguments.add("--integrator", scene.integrator);
    arguments.add("--sampler", scene.sampler);
    arguments.add("--size", scene.size);
    arguments.add("--crop", scene.crop);
    arguments.add("--camera", scene.camera);
    arguments.add("--max-depth", scene.max_depth);
    arguments.add("--seed", scene.seed);
    arguments.add("--bvh", scene.bvh);
    arguments.flag("--repair-normals", scene.repair_normals);
    arguments.flag("--spectral", scene.spectral == true);
    arguments.flag("--rgb", scene.spectral == false);
    arguments.add("--bands", scene.bands);
    arguments.flag("--alpha", scene.alpha);
    arguments.add("--layers", scene.layers);
    arguments.add("--clamp", scene.clamp);
    arguments.flag("--lenient", scene.lenient);
    return arguments.words;
}

std::vector<std::string> run_arguments(const RenderJob& job) {
    Arguments arguments;
    arguments.add("--spp", job.budget.samples);
    arguments.add("--time", job.budget.seconds);
    arguments.add("--noise", job.budget.noise);
    arguments.add("--checkpoint-every", job.checkpoint_every);
    arguments.flag("--strict", job.strict);
    return arguments.words;
}

std::vector<std::string> output_arguments(const OutputOptions& output) {
    Arguments arguments;
    arguments.add("--output", output.files);
    arguments.add("--aov", output.aovs);
    arguments.add("--tonemap", output.tone_map);
    arguments.flag("--denoise", output.denoise);
    arguments.flag("--half", output.half);
    arguments.add("--compression", output.compression);
    return arguments.words;
}

std::string shell_words(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
    return line;
}

}  // namespace nacre
