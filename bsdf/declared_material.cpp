#include "bsdf/declared_material.h"

#include <cstring>

#include "bsdf/channel_mixing.h"
#include "core/scene/spectral_parameters.h"
#include "core/texture/packed_texture.h"
#include "core/texture/spectrum_texture.h"

namespace nacre {
namespace {

const void* address_of(const TexturedField& textured) {
    return std::visit([](const auto* field) -> const void* { return field; }, textured.field);
}

/// As a number, it is the luminance of another texture's colour.
class Luminance final : public Texture, public PackedTexture {
public:
    explicit Luminance(const Texture& source) : source_(source), reader_(source) {}

    Spectrum colour(const Surface& surface) const override { return source_.colour(surface); }
    SpectrumPack colours(const TexturePoints& points, Mask wanted) const override {
        return reader_.colours(points, wanted);
    }
    Spectrum mean() const override { return source_.mean(); }
    bool needs_uv() const override { return source_.needs_uv(); }

private:
    const Texture& source_;
    TextureReader reader_;
};

}  // namespace

bool Preparation::is_given(std::string_view name) const {
    return node_.find(name) != nullptr || std::ranges::count(node_.children, name, &Child::name) > 0;
}

void Preparation::follow_curve(std::variant<float*, Spectrum*> field,
                               const std::function<SpectralCurve()>& make) const {
    if (builder_.is_spectral() && material_ != nullptr) {
        const Spectrum rgb = std::visit([](const auto* value) { return Spectrum(*value); }, field);
        material_->bind({field, &builder_.keep<spectral::SpectrumTexture>(make(), rgb), {}});
    } else if (std::holds_alternative<float*>(field)) {
        warn(spectral::dispersion_in_rgb);
    }
}

void Preparation::follow_luminance(float& field, const Spectrum& colour) const {
    const auto source = std::ranges::find(textured_, &colour, address_of);
    if (!builder_.is_spectral() || material_ == nullptr || source == textured_.end()) return;
    field = colour.luminance();
    if (!source->texture->is_constant())
        material_->bind({&field, &builder_.keep<Luminance>(*source->texture), at_least(0)});
}

bool Preparation::is_textured(const void* field) const { return std::ranges::count(textured_, field, address_of) > 0; }

std::optional<StandardForm> Preparation::with_matte(StandardForm form, const Spectrum* field) const {
    if (field != nullptr) form.matte = *field;
    for (const TexturedField& textured : textured_) {
        if (address_of(textured) != field) return std::nullopt;
        form.texture = textured.texture;
    }
    return form;
}

std::vector<TexturedField> DeclaredMaterial::read(const Node& node, Builder& builder, const Parameters& parameters,
                                                  const void* settings) {
    std::vector<TexturedField> textured = read_parameters(parameters, node, builder, Texturing::allowed);
    declared_settings_ = settings;
    for (const TexturedField& field : textured) bind(field);
    return textured;
}

void DeclaredMaterial::bind(const TexturedField& field) {
    const auto offset =
        static_cast<const std::byte*>(address_of(field)) - static_cast<const std::byte*>(declared_settings_);
    const bool is_scalar = std::holds_alternative<float*>(field.field);
    bindings_.push_back({offset, field.texture, is_scalar, static_cast<float>(field.range.lowest),
                         static_cast<float>(field.range.highest), field.type,
                         is_scalar ? field.texture->spectral_curve() : nullptr,
                         is_scalar ? 0 : *std::get<Spectrum*>(field.field)});
    disperses_ = disperses_ || bindings_.back().curve != nullptr;
    detail_.uv = detail_.uv || field.texture->needs_uv();
    is_constant_ = false;
}

void DeclaredMaterial::follow_pixels(const Builder& builder) {
    pixel_cone_ = builder.pixel_cone();
    detail_ = {.uv = true, .tangents = true};
    is_constant_ = false;
}

void DeclaredMaterial::settle_wavelengths(const Node& node, Builder& builder, bool asks_for_them) {
    const bool is_dispersive = find_plugin(node.kind, node.type).traits.dispersive;
    if (!builder.is_spectral()) {
        if (is_dispersive) builder.diagnostics().warn(node.where, node.label() + ": " + spectral::dispersion_in_rgb);
        return;
    }
    // White light is no constant, and neither is what is lifted from RGB.
    if (asks_for_them || emits_ || !std::ranges::all_of(nested_, &Material::follows_wavelengths)) is_constant_ = false;
    disperses_ = disperses_ || is_dispersive;
    const auto is_prepared = [&](const Binding& binding) {
        const void* field = static_cast<const std::byte*>(declared_settings_) + binding.offset;
        return !binding.is_scalar && binding.texture->is_constant() &&
               *static_cast<const Spectrum*>(field) != binding.declared;
    };
    follows_wavelengths_ = std::erase_if(bindings_, is_prepared) == 0;
    try {
        if (follows_wavelengths_ && !asks_for_them) follows_wavelengths_ = !spectral::find_channel_mixing(*this);
    } catch (...) {
        // A model that throws is named by whoever next evaluates it.
        follows_wavelengths_ = false;
    }
}

void DeclaredMaterial::read_nested(NestedBsdfs& nested, const Node& node, Builder& builder) {
    const std::span<const Bsdf*> typical = storage_.make_array<const Bsdf*>(nested.nodes_.size());
    for (size_t i = 0; i < typical.size(); ++i) {
        const auto& material = builder.build<Material>(*nested.nodes_[i]);
        if (node.type != "layered") require_no_medium(material, *nested.nodes_[i]);
        nested_.push_back(&material);
        typical[i] = &material.typical();
        detail_ = detail_ | material.detail();
        is_constant_ = is_constant_ && material.is_constant();
        emits_ = emits_ || material.emits();
        disperses_ = disperses_ || material.disperses();
    }
    nested.bsdfs_ = typical;
}

void DeclaredMaterial::read_nested(NestedEdf& nested, Builder& builder) {
    if (nested.nodes_.empty()) return;
    emission_ = &builder.build<AreaEmission>(*nested.nodes_[0]);
    nested.edf_ = &emission_->typical();
    detail_ = detail_ | emission_->detail();
    is_constant_ = is_constant_ && emission_->is_constant();
    emits_ = true;
}

void DeclaredMaterial::build_nested(NestedEdf& nested, const Surface& surface, Arena& arena) const {
    if (emission_ != nullptr) nested.edf_ = &arena.make<LambertEdf>(emission_->colour(surface));
}

void DeclaredMaterial::prefetch(const Surface& surface) const {
    for (const Binding& binding : bindings_) binding.texture->prefetch(surface);
    for (const Material* material : nested_) material->prefetch(surface);
}

template <class NumberOf, class ColourOf>
void DeclaredMaterial::overwrite(void* settings, const spectral::Wavelengths& wavelengths, NumberOf number_of,
                                 ColourOf colour_of) const {
    for (const Binding& binding : bindings_) {
        std::byte* field = static_cast<std::byte*>(settings) + binding.offset;
        if (binding.is_scalar) {
            const bool disperses = binding.curve != nullptr && wavelengths.is_spectral;
            const float number =
                std::clamp(disperses ? (*binding.curve)(wavelengths.hero_nanometres()) : number_of(binding, field),
                           binding.lowest, binding.highest);
            std::memcpy(field, &number, sizeof number);
        } else {
            const Spectrum colour = binding.bounded(colour_of(binding), wavelengths.is_spectral);
            std::memcpy(field, &colour, sizeof colour);
        }
    }
}

void DeclaredMaterial::apply_textures(void* settings, const Surface& surface) const {
    overwrite(
        settings, surface.wavelengths,
        [&](const Binding& binding, const void* /*field*/) { return binding.texture->scalar(surface); },
        [&](const Binding& binding) {
            return surface.wavelengths.is_spectral ? binding.texture->spectral_colour(surface, binding.type)
                                                   : binding.texture->colour(surface);
        });
}

void DeclaredMaterial::apply_textures(void* settings, const spectral::Wavelengths& wavelengths) const {
    // A number's field holds its texture's mean already.
    overwrite(
        settings, wavelengths,
        [](const Binding& /*binding*/, const void* field) { return *static_cast<const float*>(field); },
        [&](const Binding& binding) { return binding.texture->spectral_mean(binding.type, wavelengths); });
}

void DeclaredMaterial::build_nested(NestedEdf& nested, const spectral::Wavelengths& wavelengths, Arena& arena) const {
    if (emission_ != nullptr)
        nested.edf_ = &arena.make<LambertEdf>(
            emission_->texture().spectral_mean(spectral::SpectrumType::illuminant, wavelengths));
}

void DeclaredMaterial::build_nested(NestedBsdfs& nested, const spectral::Wavelengths& wavelengths, Arena& arena) const {
    const std::span<const Bsdf*> bsdfs = arena.make_array<const Bsdf*>(nested_.size());
    for (size_t i = 0; i < bsdfs.size(); ++i) bsdfs[i] = &nested_[i]->typical_at(wavelengths, arena);
    nested.bsdfs_ = bsdfs;
}

void DeclaredMaterial::build_nested(NestedBsdfs& nested, const Surface& surface, Arena& arena) const {
    const std::span<const Bsdf*> bsdfs = arena.make_array<const Bsdf*>(nested_.size());
    for (size_t i = 0; i < bsdfs.size(); ++i) bsdfs[i] = &nested_[i]->at(surface, arena);
    nested.bsdfs_ = bsdfs;
}

}  // namespace nacre
