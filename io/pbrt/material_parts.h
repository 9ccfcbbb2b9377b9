#pragma once

#include "io/pbrt/materials.h"

namespace nacre::pbrt {

/// Makes the pieces of one material from its parameters. Each version has its own materials, built of these.
class MaterialParts {
public:
    MaterialParts(const Directive& given, Materials& all) : directive(given), materials(all), context(all.context()) {}

    struct Alphas {
        Paint u;
        Paint v;
        bool is_smooth = false;

        void apply_to(Draft& bsdf) const;
    };

    const Directive& directive;
    Materials& materials;
    Context& context;

    Draft bsdf(const std::string& type) const { return {"bsdf", type, directive.where}; }
    Paint colour(std::string_view name, Spectrum missing) const {
        return materials.textures().colour(directive, name, missing);
    }
    Paint number(std::string_view name, float missing) const {
        return materials.textures().number(directive, name, missing);
    }

    /// Reads an index of refraction, which may be a spectrum.
    Paint index(std::string_view name, float missing) const;
    /// Reads a reflectance of version 4, which is clipped at 1 after it is scaled.
    Paint albedo(std::string_view name, float missing, const Paint& scale = {1}) const;

    /// Sets a colour. It may pass 1, as in version 3.
    Draft with(Draft node, const std::string& name, const Paint& paint) const;
    Draft two_sided(const NodePtr& inner) const { return bsdf("twosided").hold(inner); }
    Draft diffuse(const Paint& reflectance) const { return with(bsdf("diffuse"), "reflectance", reflectance); }
    /// Null parts are left out.
    NodePtr sum(std::initializer_list<NodePtr> parts) const;
    /// Gives the BSDF of a named material that is a part of this one.
    NodePtr part(const Entity& material) const;
    NodePtr blend(const NodePtr& first, const NodePtr& second, const Paint& share) const;

    /// Reads `roughness`, `uroughness` and `vroughness` after a prefix.
    Alphas alphas(float missing, const std::string& prefix = "") const;
    /// Takes "conductor" or "dielectric", and makes the rough one unless it is smooth.
    Draft boundary(const std::string& type, const Alphas& roughness) const;
    Draft dielectric(const Alphas& roughness, std::string_view name, float missing) const;
    Draft conductor(const Alphas& roughness, const std::string& prefix = "") const;
    Material subsurface() const;
    NodePtr hair() const;
};

// Each gives null for a type that it lacks.
NodePtr bsdf_of_v3(const std::string& type, const MaterialParts& parts);
NodePtr bsdf_of_v4(const std::string& type, const MaterialParts& parts);

}  // namespace nacre::pbrt
