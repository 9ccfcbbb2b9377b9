#pragma once

#include "io/pbrt/textures.h"

namespace nacre::pbrt {

struct Material {
    NodePtr bsdf;
    /// It fills the shape, for subsurface scattering.
    NodePtr interior;
};

class Materials {
public:
    Materials(Context& context, Textures& textures) : context_(context), textures_(textures) {}

    Material of_shape(const Entity& shape);
    /// Takes a Material or a MakeNamedMaterial.
    Material of(const Entity& material);

    Context& context() const { return context_; }
    Textures& textures() const { return textures_; }

private:
    Material translate(const Directive& directive);

    Context& context_;
    Textures& textures_;
    std::map<const Entity*, Material> known_;
    Material default_;
};

}  // namespace nacre::pbrt
