#pragma once

#include <mutex>

#include "bsdf/packed_material.h"
#include "bsdf/subsurface/albedo_inversion.h"
#include "core/medium/henyey_greenstein.h"
#include "core/medium/medium.h"
#include "core/medium/named_media.h"

namespace nacre::media {

/// A dielectric boundary, and the medium that it gives to its shape. Light takes a random walk there as in any other.
class Subsurface final : public Material, public PackedMaterial {
public:
    struct Settings {
        const Texture* color = nullptr;
        const Texture* mean_free_path = nullptr;
        std::string_view material;
        float scale = 1;
        float g = 0;
        float int_ior = 1.4f;
        float alpha = 0.2f;
        Nodes boundary;

        void declare(Parameters& parameters);
    };

    Subsurface(const Settings& settings, Builder& builder, const Node& node);

    /// Lists those among a BSDF and all that it holds.
    static std::vector<const Node*> nodes_in(const Node& bsdf, Builder& builder);

    /// Every texture is replaced by its mean. The first call takes a few tenths of a second.
    const Medium& typical_medium() const;

    bool is_textured() const { return is_textured_; }

    /// Gives the coefficients for a path that enters here, at its wavelengths. `typical_medium` must have been called.
    Medium::Settings medium_at(const Surface& surface) const;

    const BsdfPack& pack_at(const MaterialPoints& points, Mask wanted, const Vec3Pack& wo) const override {
        return packed_boundary_->pack_at(points, wanted, wo);
    }

private:
    const Bsdf& build(const Surface& surface, Arena& arena) const override { return boundary_.at(surface, arena); }
    const Bsdf& build_typical(const spectral::Wavelengths& wavelengths, Arena& arena) const override {
        return boundary_.typical_at(wavelengths, arena);
    }

    /// Its albedo is inverted at each wavelength, so that a thick piece has the very spectrum that was asked for.
    class TypicalMedium final : public Medium {
    public:
        explicit TypicalMedium(const Subsurface& owner)
            : Medium(owner.typical_settings({}), &owner.phase_), owner_(owner) {}

    private:
        Coefficients spectral_coefficients(const spectral::Wavelengths& wavelengths) const override {
            return Medium(owner_.typical_settings(wavelengths), &phase()).coefficients({});
        }

        const Subsurface& owner_;
    };

    Medium::Settings typical_settings(const spectral::Wavelengths& wavelengths) const;
    Medium::Settings medium_for(Spectrum color, Spectrum mean_free_path,
                                const spectral::Wavelengths& wavelengths) const;

    Settings settings_;
    const Material& boundary_;
    const PackedMaterial* packed_boundary_;
    HenyeyGreenstein phase_;
    bool is_textured_ = false;
    /// It is null unless the material is a measured one.
    const NamedMedium* named_ = nullptr;
    std::function<void(const std::string&)> warn_;

    mutable std::once_flag is_prepared_;
    mutable std::optional<AlbedoInversion> inversion_;
    mutable std::optional<TypicalMedium> typical_medium_;
};

}  // namespace nacre::media
