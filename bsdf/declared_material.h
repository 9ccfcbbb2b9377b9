#pragma once

#include "bsdf/edf/area_emission.h"
#include "bsdf/material.h"
#include "bsdf/standard_form.h"
#include "core/scene/builder.h"
#include "core/scene/parameter_reader.h"
#include "core/scene/registry.h"

namespace nacre {

/// The BSDFs inside another. A Settings struct holds it in a member called `nested`.
class NestedBsdfs {
public:
    void declare(Parameters& parameters, std::string_view help, Range count) {
        parameters.nested(nodes_, Material::kind, help, count);
    }

    size_t size() const { return bsdfs_.size(); }
    const Bsdf& operator[](size_t index) const { return *bsdfs_[index]; }
    const Node& node(size_t index) const { return *nodes_[index]; }

private:
    friend class DeclaredMaterial;

    Nodes nodes_;
    std::span<const Bsdf* const> bsdfs_;
};

/// The emitter inside a BSDF, if there is one. A Settings struct holds it in a member called `edf`.
class NestedEdf {
public:
    void declare(Parameters& parameters, std::string_view help) {
        parameters.nested(nodes_, SurfaceEmission::kind, help, {0, 1});
    }

    const Edf* get() const { return edf_; }

private:
    friend class DeclaredMaterial;

    Nodes nodes_;
    const Edf* edf_ = nullptr;
};

class DeclaredMaterial;

/// Given once, at load, to a Settings struct's optional `prepare`, which checks its values and makes its tables.
class Preparation {
public:
    Preparation(Builder& builder, const Node& node, std::span<const TexturedField> textured,
                DeclaredMaterial* material = nullptr)
        : builder_(builder), node_(node), textured_(textured), material_(material) {}

    void warn(const std::string& cause) const {
        builder_.diagnostics().warn(node_.where, node_.label() + ": " + cause);
    }

    /// Its `keep` owns tables for the life of the scene.
    Builder& builder() const { return builder_; }

    /// Whether any of these fields varies over the surface, or was given so as to vary with the wavelength, so that no
    /// table can be made from its value.
    template <class... Fields>
    bool varies(const Fields&... fields) const {
        return (is_textured(&fields) || ...);
    }

    /// Whether the scene sets this parameter.
    bool is_given(std::string_view name) const;

    /// In a spectral scene, makes a field follow the curve that `make` gives. A colour is read at each wavelength. A
    /// number is read at the hero's, which is dispersion.
    void follow_curve(std::variant<float*, Spectrum*> field, const std::function<SpectralCurve()>& make) const;

    /// In a spectral scene, keeps the luminance of a colour in a field, since three wavelengths cannot tell it.
    void follow_luminance(float& field, const Spectrum& colour) const;

    /// The standard form, with this field as its matte colour. Empty if any other field has a texture.
    std::optional<StandardForm> with_matte(StandardForm form, const Spectrum* field) const;

private:
    bool is_textured(const void* field) const;

    Builder& builder_;
    const Node& node_;
    std::span<const TexturedField> textured_;
    DeclaredMaterial* material_;
};

/// The part of a registered model's material that does not depend on the model's type.
class DeclaredMaterial : public Material {
public:
    /// A textured field, by its place in the settings.
    struct Binding {
        std::ptrdiff_t offset;
        const Texture* texture;
        bool is_scalar;
        float lowest;
        float highest;
        spectral::SpectrumType type = spectral::SpectrumType::albedo;
        /// A number that has this is read at the hero wavelength.
        const spectral::Curve* curve = nullptr;
        /// A colour held this when it was bound.
        Spectrum declared;

        /// As in Mitsuba, a float image may reflect more than 1. A lifted index or exponent must stay in its range.
        template <class Color>
        Color bounded(const Color& colour, bool is_spectral) const {
            return max(is_spectral && type == spectral::SpectrumType::unbounded ? min(colour, Color(highest)) : colour,
                       Color(lowest));
        }
    };

    void prefetch(const Surface& surface) const final;

protected:
    /// `settings` is the struct that `parameters` points into.
    std::vector<TexturedField> read(const Node& node, Builder& builder, const Parameters& parameters,
                                    const void* settings);
    void read_nested(NestedBsdfs& nested, const Node& node, Builder& builder);
    void read_nested(NestedEdf& nested, Builder& builder);

    /// Call it last. A model that has not asked for the wavelengths is tried at some, and stays in RGB if it mixes
    /// them. So does one whose `prepare` changed a colour, since the spectrum would undo the change.
    void settle_wavelengths(const Node& node, Builder& builder, bool asks_for_them);

    /// Makes it vary from hit to hit, with the uv and the tangents that a footprint needs.
    void follow_pixels(const Builder& builder);
    filtering::Footprint footprint_at(const Surface& surface) const {
        return pixel_cone_ ? pixel_cone_->footprint_at(surface) : filtering::Footprint{};
    }

    /// Overwrites the textured fields in a copy of the settings.
    void apply_textures(void* settings, const Surface& surface) const;
    void apply_textures(void* settings, const spectral::Wavelengths& wavelengths) const;
    void build_nested(NestedBsdfs& nested, const Surface& surface, Arena& arena) const;
    void build_nested(NestedEdf& nested, const Surface& surface, Arena& arena) const;
    void build_nested(NestedBsdfs& nested, const spectral::Wavelengths& wavelengths, Arena& arena) const;
    void build_nested(NestedEdf& nested, const spectral::Wavelengths& wavelengths, Arena& arena) const;

    std::span<const Binding> bindings() const { return bindings_; }
    std::span<const Material* const> nested_materials() const { return nested_; }

    /// Holds what is built once.
    Arena storage_{256};

private:
    friend class Preparation;

    void bind(const TexturedField& field);

    /// `number_of` and `colour_of` read a binding's texture.
    template <class NumberOf, class ColourOf>
    void overwrite(void* settings, const spectral::Wavelengths& wavelengths, NumberOf number_of,
                   ColourOf colour_of) const;

    const void* declared_settings_ = nullptr;
    std::vector<Binding> bindings_;
    std::vector<const Material*> nested_;
    const AreaEmission* emission_ = nullptr;
    std::optional<filtering::PixelCone> pixel_cone_;
};

}  // namespace nacre
