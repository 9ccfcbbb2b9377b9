#pragma once

#include "bsdf/material.h"
#include "bsdf/wrappers/tilted_bsdf.h"
#include "core/scene/registration.h"

namespace nacre {

/// A material that perturbs the normal. It reads the surface itself, so it is written as a Material.
class TiltedMaterial : public Material {
public:
    static constexpr Traits traits{.reciprocal = false, .conserving = false, .isotropic = false};

    struct Settings {
        Nodes bsdf;
        TiltedBsdf::Options options;

        void declare(Parameters& parameters) {
            parameters.add(options.flip_invalid_normals, "flip_invalid_normals",
                           "mirrors normals that face away from the viewer");
            parameters.add(options.use_shadowing_function, "use_shadowing_function", "softens the edge of the shadow");
            parameters.add(options.repair_normals, "repair_normals",
                           "instead bends normals that would turn a mirror black; biased");
            parameters.nested(bsdf, kind, "what lies under the perturbed normal", {1, 1});
        }
    };

    TiltedMaterial(const Settings& settings, Builder& builder)
        : inner_(builder.build<Material>(*settings.bsdf[0])), options_(settings.options) {
        typical_ = &inner_.typical();
        is_constant_ = false;
        emits_ = inner_.emits();
        follows_wavelengths_ = true;
        disperses_ = inner_.disperses();
        detail_ = {.uv = true, .tangents = true};
    }

protected:
    const Material& inner() const { return inner_; }
    TiltedBsdf::Options options() const { return options_; }

private:
    /// The normal is in the surface's local frame, and may have any length.
    virtual Vec3 normal(const Surface& surface) const = 0;

    const Bsdf& build(const Surface& surface, Arena& arena) const final {
        return arena.make<TiltedBsdf>(inner_.at(surface, arena), normalize_or(normal(surface), {0, 0, 1}), options_);
    }

    const Bsdf& build_typical(const spectral::Wavelengths& wavelengths, Arena& arena) const final {
        return inner_.typical_at(wavelengths, arena);
    }

    const Material& inner_;
    TiltedBsdf::Options options_;
};

}  // namespace nacre
