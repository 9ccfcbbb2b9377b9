#pragma once

#include "core/texture/texture.h"

namespace nacre {

class ConstantTexture : public Texture {
public:
    explicit ConstantTexture(Spectrum value) : value_(value) {}

    Spectrum colour(const Surface&) const override { return value_; }
    float scalar(const Surface&) const override { return value_.mean(); }
    Spectrum mean() const override { return value_; }
    bool is_constant() const override { return true; }
    bool needs_uv() const override { return false; }

private:
    Spectrum value_;
};

}  // namespace nacre
