#include "bsdf/declared_material.h"

#include <cstring>

#include "core/texture/texture.h"

namespace nacre {
namespace {

const void* address_of(const TexturedField& textured) {
    return std::visit([](const auto* field) -> const void* { return field; }, textured.field);
}

}  // namespace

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
    for (const TexturedField& field : textured) {
        const auto offset = static_cast<const std::byte*>(address_of(field)) - static_cast<const std::byte*>(settings);
        bindings_.push_back({offset, field.texture, std::holds_alternative<float*>(field.field),
                             static_cast<float>(field.range.lowest), static_cast<float>(field.range.highest)});
        detail_.uv = detail_.uv || field.texture->needs_uv();
        is_constant_ = false;
    }
    return textured;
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

void DeclaredMaterial::apply_textures(void* settings, const Surface& surface) const {
    for (const Binding& binding : bindings_) {
        std::byte* field = static_cast<std::byte*>(settings) + binding.offset;
        if (binding.is_scalar) {
            const float number = std::clamp(binding.texture->scalar(surface), binding.lowest, binding.highest);
            std::memcpy(field, &number, sizeof number);
        } else {
            // As in Mitsuba, a float image may reflect more than 1.
            const Spectrum colour = max(binding.texture->colour(surface), binding.lowest);
            std::memcpy(field, &colour, sizeof colour);
        }
    }
}

void DeclaredMaterial::build_nested(NestedBsdfs& nested, const Surface& surface, Arena& arena) const {
    const std::span<const Bsdf*> bsdfs = arena.make_array<const Bsdf*>(nested_.size());
    for (size_t i = 0; i < bsdfs.size(); ++i) bsdfs[i] = &nested_[i]->at(surface, arena);
    nested.bsdfs_ = bsdfs;
}

}  // namespace nacre
