#pragma once

#include <bit>

#include "core/math/vector.h"

namespace nacre {

/// A Vec3 in one vector register, for the few long calculations that run at every hit.
class WideVec3 {
public:
    WideVec3(const Vec3& v) : lanes_{v.x, v.y, v.z, 0} {}

    Vec3 narrow() const { return {lanes_[0], lanes_[1], lanes_[2]}; }

    friend WideVec3 operator+(WideVec3 a, WideVec3 b) { return WideVec3(a.lanes_ + b.lanes_); }
    friend WideVec3 operator-(WideVec3 a, WideVec3 b) { return WideVec3(a.lanes_ - b.lanes_); }
    friend WideVec3 operator*(WideVec3 a, float s) { return WideVec3(a.lanes_ * s); }

    friend float dot(WideVec3 a, WideVec3 b) {
        const Floats products = a.lanes_ * b.lanes_;
        return products[0] + products[1] + products[2];
    }

    friend WideVec3 cross(WideVec3 a, WideVec3 b) {
        const auto turned = [](Floats v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
        return WideVec3(turned(a.lanes_ * turned(b.lanes_) - turned(a.lanes_) * b.lanes_));
    }

    friend WideVec3 abs(WideVec3 a) {
        return WideVec3(std::bit_cast<Floats>(std::bit_cast<Bits>(a.lanes_) & 0x7fffffffu));
    }
    friend float max_component(WideVec3 a) { return max_component(a.narrow()); }

private:
    using Floats = float __attribute__((vector_size(16)));
    using Bits = uint32_t __attribute__((vector_size(16)));

    explicit WideVec3(Floats lanes) : lanes_(lanes) {}

    Floats lanes_;
};

}  // namespace nacre
