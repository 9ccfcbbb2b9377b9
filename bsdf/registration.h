#pragma once

#include "bsdf/brdf/table_sampled.h"
#include "bsdf/declared_material.h"
#include "core/scene/registration.h"

namespace nacre {
namespace generic {

template <class Model>
auto settings_of() {
    if constexpr (std::is_base_of_v<Bsdf, Model>) {
        return typename Model::Settings{};
    } else {
        return Model{};
    }
}

/// The material that a registered model becomes.
template <class Model>
class ModelMaterial : public DeclaredMaterial, public HasStandardForm {
public:
    using Settings = decltype(settings_of<Model>());
    static_assert(std::is_trivially_copyable_v<Settings>,
                  "settings are copied at every hit: hold plain values and views");

    ModelMaterial(const Node& node, Builder& builder) {
        const bool is_anisotropic = !find_plugin(node.kind, node.type).traits.isotropic;
        detail_.tangents = is_anisotropic;
        if constexpr (has_footprint) follow_pixels(builder);
        Parameters parameters;
        settings_.declare(parameters);
        const std::vector<TexturedField> textured = read(node, builder, parameters, &settings_);
        if constexpr (has_nested) read_nested(settings_.nested, node, builder);
        if constexpr (has_edf) read_nested(settings_.edf, builder);
        const Preparation preparation(builder, node, textured, this);
        if constexpr (requires { settings_.prepare(preparation); }) settings_.prepare(preparation);
        if constexpr (requires { settings_.standard_form(preparation); }) {
            if (const auto form = settings_.standard_form(preparation))
                standard_form_ = &storage_.make<StandardForm>(*form);
        }
        typical_ = &instantiate(settings_, storage_);
        if constexpr (OnlyEvaluates<Model>) {
            if (has(typical_->lobes(), Lobe::glossy_reflection) && builder.purpose() == Builder::Purpose::rendering) {
                table_ = &builder.keep<HalfVectorTable>(brdf_to_tabulate(builder), !is_anisotropic);
                typical_ = &instantiate(settings_, storage_);
            }
        }
        settle_wavelengths(node, builder, has_wavelengths);
    }

protected:
    const Settings& settings() const { return settings_; }

private:
    static constexpr bool has_nested = requires(Settings settings) { settings.nested; };
    static constexpr bool has_edf = requires(Settings settings) { settings.edf; };
    static constexpr bool has_wavelengths = requires(Settings settings) {
        { settings.wavelengths } -> std::same_as<spectral::Wavelengths&>;
    };

    static constexpr bool has_footprint = requires(Settings settings) {
        { settings.footprint } -> std::same_as<filtering::Footprint&>;
    };

    const Bsdf& build(const Surface& surface, Arena& arena) const override {
        return assemble(surface, surface.wavelengths, arena);
    }

    const Bsdf& build_typical(const spectral::Wavelengths& wavelengths, Arena& arena) const override {
        return assemble(wavelengths, wavelengths, arena);
    }

    /// The place is a Surface, or else the wavelengths alone, for the textures' means.
    template <class Place>
    const Bsdf& assemble(const Place& place, const spectral::Wavelengths& wavelengths, Arena& arena) const {
        Settings here = settings_;
        apply_textures(&here, place);
        if constexpr (has_wavelengths) here.wavelengths = wavelengths;
        if constexpr (has_footprint && std::is_same_v<Place, Surface>) here.footprint = footprint_at(place);
        if constexpr (has_nested) build_nested(here.nested, place, arena);
        if constexpr (has_edf) build_nested(here.edf, place, arena);
        return instantiate(here, arena);
    }

    /// One table serves all wavelengths, so it must hold the lobes of each.
    const Brdf& brdf_to_tabulate(const Builder& builder) {
        if (!has_wavelengths || !builder.is_spectral()) return static_cast<const Brdf&>(*typical_);
        auto& mean = storage_.make<spectral::MeanBrdf>();
        for (size_t i = 0; i < mean.parts.size(); ++i) {
            const spectral::Wavelengths wavelengths = spectral::MeanBrdf::wavelengths_of(i);
            mean.parts[i] = &static_cast<const Brdf&>(assemble(wavelengths, wavelengths, storage_));
        }
        return mean;
    }

    const Bsdf& instantiate(const Settings& values, Arena& arena) const {
        if constexpr (OnlyEvaluates<Model>) {
            if (table_ != nullptr) return arena.make<TableSampled>(arena.make<Model>(values), *table_);
        }
        if constexpr (std::is_base_of_v<Bsdf, Model>) {
            return arena.make<Model>(values);
        } else {
            return values.build(arena);
        }
    }

    Settings settings_;
    /// Made with every texture at its mean, for a model that has no sampling of its own.
    const HalfVectorTable* table_ = nullptr;
};

template <class Made>
void register_material(std::string_view name, std::string_view help, Traits traits) {
    const auto create = [](const Node& node, Builder& builder) -> std::unique_ptr<const SceneObject> {
        return std::make_unique<Made>(node, builder);
    };
    register_plugin({Material::kind, name, help, traits, &summarize_settings<typename Made::Settings>, create});
}

}  // namespace generic

/// A static object of this type makes a BSDF available to scenes, with a texture allowed for each number and colour.
///
/// `Model` is a Bsdf that is constructed from its `Settings`. It may instead be a struct of settings alone, with a
/// `const Bsdf& build(Arena&) const` that assembles the BSDF from other classes.
///
/// In a spectral render its colours are read at the path's wavelengths. Settings that have a member
/// `spectral::Wavelengths wavelengths` are told those too, and those with a `filtering::Footprint footprint` are
/// told what a pixel covers at each hit.
template <class Model>
class BsdfRegistration {
public:
    BsdfRegistration(std::string_view name, std::string_view help, Traits traits = {}) noexcept {
        generic::register_material<generic::ModelMaterial<Model>>(name, help, traits);
    }
};

}  // namespace nacre
