#pragma once

#include "bsdf/material.h"
#include "core/medium/phase_function.h"
#include "core/scene/builder.h"
#include "io/file_assets.h"

namespace nacre {

/// From TYPE[:KEY=VALUE...], a file of measured data, an XML file that holds one <bsdf>, or SCENE.xml#ID. The root is
/// the <bsdf>. Throws an InputError.
SceneDescription describe_bsdf(const std::string& spec, Diagnostics& diagnostics);

/// This takes a phase function too, in the same ways, where no BSDF has its name.
SceneDescription describe_bsdf_or_phase(const std::string& spec, Diagnostics& diagnostics);

bool names_a_file(const std::string& spec);

namespace workbench {

/// A BSDF to check, fit or plot, which a spec has named or a program has made.
struct Subject {
    /// Its spec, if it has one.
    std::string name;
    SceneDescription description;
    /// Whether it is a model whose other parameters are open, and not a finished material.
    bool is_model = false;
    bool has_spec = false;

    static Subject of(const std::string& spec, Diagnostics& diagnostics) {
        return {spec, describe_bsdf_or_phase(spec, diagnostics), !names_a_file(spec), true};
    }
};

}  // namespace workbench

/// A material outside any scene, or a phase function in the form of one.
class LoadedBsdf {
public:
    LoadedBsdf(SceneDescription description, Diagnostics& diagnostics,
               Builder::Purpose purpose = Builder::Purpose::rendering, bool is_spectral = false);
    LoadedBsdf(const std::string& spec, Diagnostics& diagnostics)
        : LoadedBsdf(describe_bsdf(spec, diagnostics), diagnostics) {}

    const SceneDescription& description() const { return description_; }
    const Node& node() const { return *description_.root; }
    /// It is null for a BSDF.
    const media::PhaseFunction* phase() const { return phase_; }
    const Material& material() const { return material_; }
    /// Every texture is replaced by its mean.
    const Bsdf& bsdf() const { return material_.typical(); }

private:
    SceneDescription description_;
    FileAssets assets_;
    Builder builder_;
    const media::PhaseFunction* phase_;
    const Material& material_;
};

/// Loads it so that `Material::typical_at` gives its spectra.
std::unique_ptr<LoadedBsdf> load_spectral_bsdf(SceneDescription description, Diagnostics& diagnostics);

/// f without the cosine. For a stochastic model, the mean of some estimates: by default enough for three digits or so.
Spectrum mean_value(const Bsdf& bsdf, const Vec3& wo, const Vec3& wi, int estimates = 1 << 20, uint64_t seed = 0);

/// The delta lobes that wo sees, with their mean weights: at most one on each side.
std::vector<BsdfSample> mean_delta_lobes(const Bsdf& bsdf, const Vec3& wo);

}  // namespace nacre
