#pragma once

#include "app/job/display.h"
#include "app/job/loaded_scene.h"
#include "app/job/render_job.h"
#include "io/image/image_files.h"

namespace nacre {

namespace compositing {
struct LayeredImage;
}

/// Turns films into the images that a job asks for.
class Outputs {
public:
    /// Checks now that each can be written.
    explicit Outputs(OutputOptions options);

    /// Every file that `write` makes, those of the layers too.
    std::vector<std::filesystem::path> files() const;

    /// Whether `prepare` must be called before `write`.
    bool needs_scene() const { return !missing_guides(options_.denoise).empty(); }
    /// Renders the views of the first hit that the AOVs and the denoiser need.
    void prepare(LoadedScene& loaded) { prepare(loaded, options_.denoise); }
    /// This may render the denoiser's although the options do not denoise.
    void prepare(LoadedScene& loaded, bool for_denoiser);

    using Guides = std::shared_ptr<const std::map<std::string, Picture>>;
    /// Gives those views, or null.
    const Guides& guides() const { return guides_; }
    /// Takes those of an earlier run, which `prepare` then does not render again.
    void adopt(Guides guides) { guides_ = std::move(guides); }

    /// Takes this one, unless the options name their own. Returns the one in use.
    const std::string& suggest_tone_map(const std::string& spec);

    /// Throws an InputError unless the film has gathered the AOVs that it must.
    void require_gathered(const FilmState& film) const;

    /// Only a final picture is denoised. One file's OutputError is thrown after the others have been written.
    void write(const FilmState& film, Metadata metadata, bool is_final) const;
    /// Writes the layers that the image has, whatever the AOVs.
    void write(compositing::LayeredImage image, bool is_final) const;

private:
    std::vector<std::string> missing_guides(bool for_denoiser) const;

    void choose_encoding(compositing::LayeredImage& image) const;

    OutputOptions options_;
    std::optional<spectral::Bands> bands_;
    std::optional<Display> display_;
    Guides guides_;
};

/// What an image records of its render: the settings in a fingerprint, and whatever makes it biased.
Metadata describe_render(const RenderJob& job, const Fingerprint& fingerprint, const FilmState& film, double seconds);

}  // namespace nacre
