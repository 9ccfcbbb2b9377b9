#include "app/compare/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/compare/race.h"
#include "app/job/command_line.h"
#include "app/job/declared_bias.h"
#include "app/job/outputs.h"
#include "app/job/running_render.h"
#include "app/report/markup.h"
#include "app/version.h"
#include "core/scene/registry.h"
#include "core/text/durations.h"
#include "core/text/words.h"
#include "io/file_guard.h"
#include "io/followed_folder.h"
#include "io/image/image_files.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

/// Loads each scene once, however many integrators render it.
class Scenes {
public:
    explicit Scenes(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    Contestant::Entry entry_for(const std::string& name, const SceneOptions& options) {
        SceneOptions shared = options;
        shared.integrator = "mis";
        shared.max_depth.clear();
        LoadedScene* loaded = &load(shared);
        NodePtr node = edited_integrator(*loaded->own_integrator(), options);
        const auto* integrator = &loaded->builder().build<Integrator>(*node);
        if (integrator->settings().hide_emitters != loaded->integrator().settings().hide_emitters) {
            loaded = &load(options);
            integrator = &loaded->integrator();
        }
        integrator->require_supported_media(loaded->scene(), node->type);
        integrator->require_support(loaded->scene());
        if (const std::string warning = integrator->warning(loaded->scene()); !warning.empty())
            diagnostics_.warn({}, name + ": " + warning);
        return {name, loaded->scene(), *integrator, loaded->fingerprint_with(node)};
    }

private:
    LoadedScene& load(const SceneOptions& options) {
        return loaded_.try_emplace(scene_arguments(options), options, diagnostics_).first->second;
    }

    Diagnostics& diagnostics_;
    std::map<std::vector<std::string>, LoadedScene> loaded_;
};

/// Work is taken up again only under the same key.
std::string key_of(const Fingerprint& fingerprint, const std::string& more) {
    return hash_bytes(fmt::format("{} {} {}", fingerprint, build_identity(), more));
}

/// A hash of one sample a pixel shows a change that the fingerprint has missed, as in a table that a plugin has read by
/// itself. It is empty for an integrator whose samples do not repeat.
std::string witness_of(const Contestant::Entry& entry) {
    if (find_plugin(Integrator::kind, entry.fingerprint.at("integrator")).traits.stochastic) return "";
    std::vector<float> values;
    for (const Spectrum& pixel : render(entry.scene, entry.integrator, {.samples = 1}).picture().pixels)
        values.insert(values.end(), {pixel[0], pixel[1], pixel[2]});
    return hash_bytes({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

Window inset_from(const std::string& text, const Window& picture) {
    const SourcePosition option{"--inset"};
    const std::vector<double> numbers = blame(option, "", [&] { return parse_numbers(text); });
    const bool fits = numbers.size() == 4 && std::ranges::min(numbers) >= 0 && numbers[2] >= 1 && numbers[3] >= 1 &&
                      numbers[0] + numbers[2] <= picture.width && numbers[1] + numbers[3] <= picture.height;
    if (!fits)
        throw InputError(option, fmt::format("'{}' should be X,Y,W,H, within the picture's {}x{}", text, picture.width,
                                             picture.height));
    const auto whole = [&](size_t i) { return static_cast<int>(numbers[i]); };
    return {whole(0), whole(1), whole(2), whole(3)};
}

std::string text_of(const Budget& budget) {
    return budget.seconds ? fmt::format("{:g}s", *budget.seconds) : fmt::format("{} spp", *budget.samples);
}

class Comparer {
public:
    Comparer(const Comparison& comparison, Console& console)
        : job_(comparison), console_(console), scenes_(console.diagnostics()) {}

    std::optional<Results> run() {
        const int threads = with_threads(job_.threads, [&] { load(); });
        make_folder(job_.folder);
        std::vector<std::string> names;
        names.reserve(entries_.size());
        for (const Contestant::Entry& entry : entries_) names.push_back(entry.name);
        std::vector<fs::path> files = Results::files_of(names, job_.folder, job_.runs);
        for (const fs::path& file : files) make_folder(file.parent_path());
        if (reference_entry_) files.push_back(job_.folder / "reference.exr");
        require_outputs(files);
        const FollowedFolder followed(job_.folder, console_.warnings());
        if (!reference_ && !render_reference()) return std::nullopt;

        const fs::path state = job_.folder / "unfinished";
        make_folder(FollowedFolder::place_of(state));
        const FollowedFolder followed_state(state, console_.warnings());
        std::deque<Contestant> contestants;
        std::vector<Contestant*> field;
        for (const Contestant::Entry& entry : entries_) {
            const std::string key =
                key_of(entry.fingerprint, fmt::format("{} {} {} {} {}", entry.name, text_of(job_.budget), job_.threads,
                                                      processor_name(), reference_key_));
            field.push_back(&contestants.emplace_back(entry, job_.runs, 0, state / key, console_.warnings()));
        }
        console_.note(fmt::format("{} {} runs of {} for each of {} contestants",
                                  field[0]->samples() > 0 ? "resuming" : "rendering", job_.runs, text_of(job_.budget),
                                  field.size()));
        const auto measure = [&](Contestant& one) {
            one.history.push_back({static_cast<double>(one.samples()), one.seconds(),
                                   errors_against(one.pictures(), *reference_).relative_mse});
        };
        if (!race(field, job_.budget, job_.threads, console_, measure)) return std::nullopt;

        Results results{job_.scene.file.filename().string(),
                        text_of(job_.budget),
                        job_.runs,
                        reference_source_,
                        *reference_,
                        {},
                        threads,
                        tone_map_,
                        insets_};
        with_threads(job_.threads, [&] {
            for (const Contestant& contestant : contestants) results.standings.emplace_back(contestant, *reference_);
        });
        write(results, field);
        std::ranges::for_each(contestants, &Contestant::remove_checkpoints);
        std::error_code kept_for_other_work;
        fs::remove(FollowedFolder::place_of(state), kept_for_other_work);
        warn_of_doubts(results, field);
        return results;
    }

private:
    void load() {
        if (job_.variants.empty()) throw InputError("give --integrators or --variant");
        if (job_.budget.seconds.has_value() == job_.budget.samples.has_value())
            throw InputError("give either --time or --spp");
        for (const auto& [name, scene] : job_.variants) {
            if (std::ranges::count(entries_, name, &Contestant::Entry::name) > 0)
                throw InputError("two contestants are called '" + name + "'");
            entries_.push_back(scenes_.entry_for(name, with_strata(scene)));
        }
        if (job_.reference.empty())
            reference_entry_.emplace(scenes_.entry_for("the reference", with_strata(job_.scene)));
        const FilmLayout& layout = reference_entry_.value_or(entries_[0]).scene.camera().film().layout();
        for (const Contestant::Entry& entry : entries_) {
            if (entry.scene.camera().film().layout() != layout)
                throw InputError("'" + entry.name + "' has a picture of another size");
        }
        for (const std::string& text : job_.insets) insets_.push_back(inset_from(text, layout.crop));
        tone_map_ = job_.tone_map.empty() ? std::string(entries_[0].scene.camera().film().tone_map()) : job_.tone_map;
        // A bad one is refused now, and not after the race.
        const Display display(tone_map_);
        if (job_.reference.empty()) return;
        const Image image = read_image(job_.reference, NonFinite::refuse);
        const Picture picture = decode(image);
        require_size(picture, job_.reference, layout.crop.width, layout.crop.height, "the scene's picture");
        if (!std::holds_alternative<std::vector<float>>(image.texels))
            throw InputError({job_.reference.string()}, "a reference must hold linear floats, as an EXR does");
        reference_.emplace(std::span(&picture, 1));
        reference_source_ = job_.reference.filename().string();
        reference_key_ = hash_bytes(MappedFile(job_.reference).bytes());
    }

    SceneOptions with_strata(SceneOptions options) const {
        options.strata = job_.budget.samples.value_or(0);
        return options;
    }

    bool render_reference() {
        constexpr uint32_t runs = 4;
        // Far from the contestants' numbers, so that it shares no sample with them.
        constexpr uint32_t first_replica = 1 << 20;
        Budget budget = job_.budget;
        if (budget.seconds) *budget.seconds *= job_.reference_factor;
        if (budget.samples)
            *budget.samples = static_cast<uint32_t>(std::clamp(*budget.samples * job_.reference_factor, 1.0, 4e9));

        make_folder(job_.cache);
        if (!reference_entry_->integrator.facts().biased_by.empty())
            console_.warn(reference_entry_->fingerprint.at("integrator") +
                          " is biased, so the errors and verdicts tell only how the others differ from it");
        const std::string scene_key = key_of(reference_entry_->fingerprint, "");
        with_threads(job_.threads, [&] { reference_key_ = scene_key + "-" + witness_of(*reference_entry_); });
        const fs::path stem = job_.cache / reference_key_;
        require_writable(stem);
        Contestant reference(*reference_entry_, runs, first_replica, stem, console_.warnings());
        const auto is_of_this_scene = [&](const fs::directory_entry& file) {
            const std::string name = file.path().filename().string();
            return name.starts_with(scene_key) && !name.starts_with(reference_key_);
        };
        if (reference.samples() == 0 && std::ranges::any_of(fs::directory_iterator(job_.cache), is_of_this_scene)) {
            console_.warn(
                "the cached reference is stale: its own integrator no longer gives the same samples, so a new one is "
                "rendered. Does a plugin read a file by itself, and not through Assets? Another processor does this "
                "too");
        }
        console_.note(fmt::format(
            "the reference takes {} runs of {}{}", runs, text_of(budget),
            reference.samples() > 0 ? fmt::format(", and has {} spp in the cache", reference.samples()) : ""));
        if (!race(std::array{&reference}, budget, job_.threads, console_, [](Contestant&) {})) return false;
        reference.save();
        warn_of_invalid_samples(reference);
        reference_.emplace(reference.pictures());
        reference_source_ = fmt::format("{}, {} spp", job_.scene.integrator, uint64_t{runs} * reference.samples());
        return true;
    }

    void write(const Results& results, std::span<Contestant* const> field) const {
        const std::vector<std::string> names = results.image_names();
        for (size_t i = 0; i < field.size(); ++i) {
            const Metadata metadata =
                describe_render({.scene = job_.variants[i].scene,
                                 .biased_by = declared_bias(entries_[i].integrator, entries_[i].scene)},
                                entries_[i].fingerprint, field[i]->first_film(), field[i]->seconds());
            write_image(job_.folder / names[i], results.standings[i].picture, metadata);
            for (size_t run = 0; run < job_.runs; ++run)
                write_image(job_.folder / Results::run_file(names[i], run), results.standings[i].runs[run], metadata);
        }
        if (reference_entry_)
            write_image(job_.folder / "reference.exr", reference_->mean, {{"nacre:reference", reference_source_}});
        results.write(job_.folder);
    }

    void warn_of_invalid_samples(const Contestant& one) const {
        if (one.invalid_samples() > 0)
            console_.warn(fmt::format("{}: {} samples were NaN or infinite, and are left out", one.entry().name,
                                      one.invalid_samples()));
    }

    void warn_of_doubts(const Results& results, std::span<Contestant* const> field) const {
        const double noise = errors_from(reference_->variance, reference_->mean).relative_mse;
        for (size_t i = 0; i < field.size(); ++i) {
            const Standing& one = results.standings[i];
            if (noise > one.errors.relative_mse / 2)
                console_.warn(fmt::format(
                    "the reference is about as noisy as {} or worse, whose errors are therefore rough: try another "
                    "--reference-integrator, or a higher --reference-factor",
                    one.name));
            warn_of_invalid_samples(*field[i]);
            if (job_.budget.seconds && one.seconds > 1.25 * *job_.budget.seconds)
                console_.warn(fmt::format("{} needed {} for {} spp, so the times are not equal", one.name,
                                          format_duration(one.seconds), one.samples));
        }
    }

    const Comparison& job_;
    Console& console_;
    Scenes scenes_;
    std::vector<Contestant::Entry> entries_;
    std::optional<Contestant::Entry> reference_entry_;
    std::optional<Ensemble> reference_;
    std::string reference_source_;
    std::string tone_map_;
    std::vector<Window> insets_;
    /// Stays the same while a cached reference gets more samples.
    std::string reference_key_;
};

}  // namespace

std::vector<std::string> split_integrators(std::string_view list) {
    std::vector<std::string> specs;
    for (const std::string_view piece : split(list, ",")) {
        const std::string_view word = trim(piece);
        if (word.empty()) continue;
        if (word.find('=') < word.find(':') && std::isalpha(static_cast<unsigned char>(word[0])) != 0)
            throw InputError({"--integrators"}, fmt::format("an option follows a colon, not a comma: NAME:{}", word));
        if (specs.empty() || std::isalpha(static_cast<unsigned char>(word[0])) != 0) {
            specs.emplace_back(word);
        } else {
            specs.back() += "," + std::string(word);
        }
    }
    return specs;
}

fs::path default_reference_cache() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    return (cache != nullptr && *cache != 0 ? fs::path(cache) : fs::path(home != nullptr ? home : ".") / ".cache") /
           "nacre/references";
}

std::optional<Results> compare(const Comparison& comparison, Console& console) {
    const FileGuard guard;
    return Comparer(comparison, console).run();
}

}  // namespace nacre
