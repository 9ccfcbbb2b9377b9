#pragma once

#include <deque>
#include <map>
#include <vector>

#include "integrators/wavefront/packed_scene.h"

namespace nacre::wavefront {

/// What fills the interiors of a pack of paths.
struct MediumPack {
    /// Both are 0 in a vacuum, and in the lanes that are not packed.
    SpectrumPack sigma_t;
    SpectrumPack sigma_s;
    /// This holds the medium's PackedScene::Binding.
    Uints binding = 0;
    /// This is not 0 for a medium that varies or glows, whose lanes are followed one at a time.
    Uints is_scalar = 0;
};

/// Numbers the interiors that one thread's paths have been in, so that a lane can hold one. Open space is 0.
class InteriorTable {
public:
    explicit InteriorTable(const PackedScene& packed) : packed_(packed) { forget(); }

    /// Ends the life of all numbers.
    void start_batch() {
        if (!entered_.empty()) forget();
    }

    const Interior& operator[](uint32_t number) const { return interiors_[number]; }
    MediumPack media(Uints number) const { return media_[number]; }

    /// Gives the scene's medium that fills an interior, or that its filling was made from.
    const Medium* origin_of(uint32_t number) const;

    uint32_t number_of(const Interior& interior);

    /// Gives the interior of a ray that came to the surface along `arriving` and goes on along `leaving`.
    uint32_t beyond(uint32_t number, const Surface& surface, const Vec3& arriving, const Vec3& leaving);

    /// Most shapes have one interior on each side, whatever the ray. This gives it, once `beyond` has met it.
    std::optional<uint32_t> known_side(uint32_t shape, bool is_inside) const {
        return sides_[2 * shape + (is_inside ? 1 : 0)];
    }

private:
    /// A subsurface material's medium, with the coefficients of the place where a path has entered it.
    class EnteredMedium final : public Medium {
    public:
        EnteredMedium(const Settings& settings, const Medium& from) : Medium(settings, &from.phase()), typical(from) {}

        const Medium& typical;
    };

    void forget();

    const PackedScene& packed_;
    std::vector<Interior> interiors_;
    Rows<MediumPack> media_;
    std::map<Interior, uint32_t> numbers_;
    std::vector<std::optional<uint32_t>> sides_;
    std::deque<EnteredMedium> entered_;
};

}  // namespace nacre::wavefront
