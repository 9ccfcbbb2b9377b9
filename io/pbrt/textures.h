#pragma once

#include "io/pbrt/spectra.h"

namespace nacre::pbrt {

/// Reads parameters that may be textures.
class Textures {
public:
    explicit Textures(Context& context) : context_(context) {}

    Paint colour(const Directive& directive, std::string_view name, Spectrum missing) {
        return paint(directive, name, missing, false);
    }
    Paint number(const Directive& directive, std::string_view name, float missing) {
        return paint(directive, name, missing, true);
    }

private:
    Paint paint(const Directive& directive, std::string_view name, Spectrum missing, bool is_number);
    Paint translate(const Entity& texture);
    Paint image(const Entity& texture);
    Paint checkerboard(const Entity& texture);

    Context& context_;
    std::map<const Entity*, Paint> known_;
};

/// Gives a bitmap in which t = 0 is the bottom row, as everywhere in pbrt.
Draft upright_bitmap(const std::string& filename, const SourcePosition& where, const Transform& to_st = {});

}  // namespace nacre::pbrt
