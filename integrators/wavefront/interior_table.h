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

    /// The numbers of earlier batches may now be given to other interiors.
    void start_batch() {
        if (!entered_.empty()) forget();
    }

    const Interior& operator[](uint32_t number) const { return interiors_[number]; }
    MediumPack media(Uints number, const spectral::WavelengthPack& wavelengths) const {
        MediumPack pack = media_[number];
        if (wavelengths.is_spectral()) read_spectra(pack, number, wavelengths);
        return pack;
    }

    /// Gives the scene's medium that fills an interior, or that its filling was made from.
    const Medium* origin_of(uint32_t number) const;

    uint32_t number_of(const Interior& interior);

    /// Gives the interior of a ray that came to the surface along `arriving` and goes on along `leaving`.
    uint32_t beyond(uint32_t number, const Surface& surface, const Vec3& arriving, const Vec3& leaving);

    /// A ray in some interior meets a shape, and goes on.
    struct Crossing {
        uint32_t from;
        uint32_t shape;
        bool arrives_inwards;
        bool leaves_inwards;

        friend bool operator==(const Crossing&, const Crossing&) = default;
    };

    /// Gives what `beyond` has lately given, where nothing else decides it.
    std::optional<uint32_t> remembered(const Crossing& crossing) const {
        const auto& [known, result] = crossings_[place_of(crossing)];
        return known == crossing ? std::optional(result) : std::nullopt;
    }

private:
    /// A subsurface material's medium, with the coefficients of the place where a path has entered it.
    class EnteredMedium final : public Medium {
    public:
        EnteredMedium(const Settings& settings, const Medium& from) : Medium(settings, &from.phase()), typical(from) {}

        const Medium& typical;

    private:
        /// They are at the wavelengths of that path already.
        Coefficients spectral_coefficients(const spectral::Wavelengths& /*wavelengths*/) const override {
            return coefficients({});
        }
    };

    void forget();
    void read_spectra(MediumPack& pack, Uints number, const spectral::WavelengthPack& wavelengths) const;

    size_t place_of(const Crossing& crossing) const {
        return (crossing.from * 37 + crossing.shape * 4 + (crossing.arrives_inwards ? 2 : 0) +
                (crossing.leaves_inwards ? 1 : 0)) %
               crossings_.size();
    }

    const PackedScene& packed_;
    std::vector<Interior> interiors_;
    Rows<MediumPack> media_;
    std::map<Interior, uint32_t> numbers_;
    std::array<std::pair<Crossing, uint32_t>, 256> crossings_;
    std::deque<EnteredMedium> entered_;
};

}  // namespace nacre::wavefront
