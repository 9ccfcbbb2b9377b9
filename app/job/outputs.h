#pragma once

#include "app/job/display.h"
#include "app/job/loaded_scene.h"
#include "app/job/render_job.h"
#include "io/image/image_files.h"

namespace nacre {

/// Turns films into the images that a job asks for.
class Outputs {
public:
    /// Checks now that each can be written.
    explicit Outputs(OutputOptions options);

    /// Every file that `write` makes, those of the layers too.
    std::vector<std::filesystem::path> files() const;

    /// Whether `prepare` must be called before `write`.
    bool needs_scene() const { return !guide_names().empty(); }
    /// Renders the views of the first hit that the AOVs and the denoiser need.
    void prepare(LoadedScene& loaded);

    /// Takes this one, unless the options name their own. Returns the one in use.
    const std::string& suggest_tone_map(const std::string& spec);

    /// Only a final picture is denoised. One file's OutputError is thrown after the others have been written.
    void write(const FilmState& film, Metadata metadata, bool is_final) const;

private:
    std::vector<std::string> guide_names() const;

    OutputOptions options_;
    std::optional<spectral::Bands> bands_;
    std::optional<Display> display_;
    std::map<std::string, Picture> guides_;
};

/// What an image records of its render: the settings in a fingerprint, and whatever makes it biased.
Metadata describe_render(const RenderJob& job, const Fingerprint& fingerprint, const FilmState& film, double seconds);

}  // namespace nacre
