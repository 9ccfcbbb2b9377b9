#pragma once

#include "bsdf/bsdf_pack.h"
#include "bsdf/registration.h"
#include "core/texture/packed_texture.h"

namespace nacre {

/// A pack of hits at which materials are built.
struct MaterialPoints {
    const TexturePoints& textures;
    const TangentsPack& tangents;
    const FramePack& frame;
    Arena& arena;

    /// An arena aligns less strictly than a pack needs.
    template <class T, class... Arguments>
    T& make(Arguments&&... arguments) const {
        size_t room = sizeof(T) + alignof(T);
        void* place = arena.make_array<std::byte>(room).data();
        return *new (std::align(alignof(T), sizeof(T), place, room)) T(std::forward<Arguments>(arguments)...);
    }
};

/// A Material also derives from this if it can be shaded a pack at a time.
class PackedMaterial {
public:
    virtual ~PackedMaterial() = default;

    /// It is null for a material that has no packed form, or that holds one which has none.
    static const PackedMaterial* of(const Material& material) {
        const auto* packed = dynamic_cast<const PackedMaterial*>(&material);
        return packed != nullptr && packed->is_whole_ ? packed : nullptr;
    }

    /// Lanes outside `wanted` may hold anything, and may give anything.
    virtual const BsdfPack& pack_at(const MaterialPoints& points, Mask wanted, const Vec3Pack& wo) const = 0;

protected:
    bool is_whole_ = true;
};

/// What a Settings struct's `pack` makes its BsdfPack from.
class PackInputs {
public:
    struct Field {
        const void* address;
        TextureReader texture;
        DeclaredMaterial::Binding binding;
    };

    const MaterialPoints& points;
    Mask wanted;
    const Vec3Pack& wo;
    std::span<const Field> textured;
    std::span<const PackedMaterial* const> nested;

    // These read a field of the settings, or its texture.
    Floats operator()(const float& field) const {
        const Field* found = find(&field);
        if (found == nullptr) return field;
        const DeclaredMaterial::Binding& binding = found->binding;
        const spectral::WavelengthPack* wavelengths = points.textures.wavelengths;
        return min(binding.highest, max(binding.lowest, binding.curve != nullptr && wavelengths != nullptr
                                                            ? wavelengths->at_hero(*binding.curve)
                                                            : found->texture.scalars(points.textures, wanted)));
    }
    SpectrumPack operator()(const Spectrum& field) const {
        const Field* found = find(&field);
        if (found == nullptr) return SpectrumPack(field);
        return found->binding.bounded(found->texture.spectra(points.textures, wanted, found->binding.type),
                                      points.textures.wavelengths != nullptr);
    }

    /// The BSDF's constructor takes `wo` first.
    template <class T, class... Arguments>
    const T& make(Arguments&&... arguments) const {
        return points.make<T>(wo, std::forward<Arguments>(arguments)...);
    }

    const BsdfPack& nested_at(size_t index) const { return nested[index]->pack_at(points, wanted, wo); }

private:
    const Field* find(const void* address) const {
        const auto found = std::ranges::find(textured, address, &Field::address);
        return found == textured.end() ? nullptr : &*found;
    }
};

/// This is a BsdfRegistration for a model whose settings also have a `const BsdfPack& pack(const PackInputs&) const`.
/// If that serves only some settings, they tell which by a `bool has_pack() const`.
template <class Model>
class PackedBsdfRegistration {
public:
    PackedBsdfRegistration(std::string_view name, std::string_view help, Traits traits = {}) noexcept {
        generic::register_material<Made>(name, help, traits);
    }

private:
    class Made final : public generic::ModelMaterial<Model>, public PackedMaterial {
    public:
        Made(const Node& node, Builder& builder) : generic::ModelMaterial<Model>(node, builder) {
            for (const auto& binding : this->bindings()) {
                textured_.push_back({reinterpret_cast<const std::byte*>(&this->settings()) + binding.offset,
                                     TextureReader(*binding.texture), binding});
            }
            for (const Material* material : this->nested_materials())
                children_.push_back(PackedMaterial::of(*material));
            is_whole_ =
                std::ranges::count(children_, nullptr) == 0 && this->follows_wavelengths() == builder.is_spectral();
            if constexpr (requires { this->settings().has_pack(); })
                is_whole_ = is_whole_ && this->settings().has_pack();
        }

        const BsdfPack& pack_at(const MaterialPoints& points, Mask wanted, const Vec3Pack& wo) const override {
            return this->settings().pack(PackInputs{points, wanted, wo, textured_, children_});
        }

    private:
        std::vector<PackInputs::Field> textured_;
        std::vector<const PackedMaterial*> children_;
    };
};

}  // namespace nacre
