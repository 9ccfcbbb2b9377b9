#pragma once

#include "bsdf/material.h"
#include "core/scene/builder.h"
#include "io/file_assets.h"

namespace nacre {

/// A material outside any scene.
class LoadedBsdf {
public:
    /// From TYPE[:KEY=VALUE...], an XML file that holds one <bsdf>, or SCENE.xml#ID. Throws an InputError.
    LoadedBsdf(const std::string& spec, Diagnostics& diagnostics);

    const Node& node() const { return *description_.root; }
    const Material& material() const { return material_; }
    /// With every texture replaced by its mean.
    const Bsdf& bsdf() const { return material_.typical(); }

private:
    /// Its root is the <bsdf>.
    SceneDescription description_;
    FileAssets assets_;
    Builder builder_;
    const Material& material_;
};

/// f without the cosine. For a stochastic model, the mean of enough estimates for three digits or so.
Spectrum mean_value(const Bsdf& bsdf, const Vec3& wo, const Vec3& wi);

/// The delta lobes that wo sees, with their mean weights: at most one on each side.
std::vector<BsdfSample> mean_delta_lobes(const Bsdf& bsdf, const Vec3& wo);

}  // namespace nacre
