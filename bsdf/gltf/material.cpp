// The material of glTF 2.0 and its extensions.
#include "bsdf/btdf/dispersion.h"
#include "bsdf/gltf/glass.h"
#include "bsdf/packed_material.h"
#include "bsdf/wrappers/composite_bsdf.h"

namespace nacre::gltf {
namespace {

class OpaqueBsdf final : public Bsdf {
public:
    OpaqueBsdf(Lobe lobes, const Inputs<float>& in, const Form& form, const Iridescence& film)
        : Bsdf(lobes), in_(in), form_(form), film_(film) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const override {
        return generic::to_scalar(from(wo).evaluate(wi));
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& /*context*/) const override {
        const auto seen = from(wo);
        const auto [wi, is_matte, is_delta, exists] = seen.sample(u.direction, u.lobe);
        if (!exists) return std::nullopt;
        const auto [f, pdf] = is_delta ? seen.mirror() : seen.evaluate(wi);
        if (!(pdf > 0)) return std::nullopt;
        if (is_delta) return BsdfSample{wi, pdf, f / pdf, Lobe::delta_reflection};
        const Lobe matte = same_side(wo, wi) ? Lobe::diffuse_reflection : Lobe::diffuse_transmission;
        return BsdfSample{wi, pdf, f * (std::abs(wi.z) / pdf), is_matte ? matte : Lobe::glossy_reflection};
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& /*context*/, DeltaVisitor visit) const override {
        if (!has(lobes(), Lobe::delta) || generic::is_grazing(wo)) return;
        if (const auto [f, chance] = from(wo).mirror(); chance > 0)
            visit({mirror_direction(wo), 1, f, Lobe::delta_reflection});
    }

    float albedo_estimate(const Vec3& wo) const override { return from(wo).albedo_estimate(); }

private:
    OpaqueLobes<float, Iridescence> from(const Vec3& wo) const { return {in_, form_, wo, film_}; }

    const Inputs<float>& in_;
    Form form_;
    Iridescence film_;
};

class OpaquePack final : public BsdfPack {
public:
    OpaquePack(const Vec3Pack& to_viewer, const Inputs<Floats>& in, const Form& form)
        : BsdfPack(to_viewer), in_(in), lobes_(in_, form, wo) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override { return lobes_.evaluate(wi); }

    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override {
        const auto [wi, is_matte, is_delta, exists] = lobes_.sample(u, lobe);
        const Uints matte = select(generic::same_side(wo, wi), lobe_pack(Lobe::diffuse_reflection),
                                   lobe_pack(Lobe::diffuse_transmission));
        const Uints sharp = select(is_delta, lobe_pack(Lobe::delta_reflection), lobe_pack(Lobe::glossy_reflection));
        return DirectionPack{wi, select(is_matte, matte, sharp), 1, lobes_.mirror()}.where(exists);
    }

    Floats albedo_estimate() const override { return lobes_.albedo_estimate(); }

private:
    Inputs<Floats> in_;
    OpaqueLobes<Floats> lobes_;
};

struct Settings : Inputs<float> {
    bool solid = false;
    float abbe = 0;
    float iridescence = 0;
    float iridescence_ior = 1.3f;
    float iridescence_thickness = 400;
    Form form;
    spectral::Wavelengths wavelengths;
    Lobe opaque_lobes = Lobe::none;
    bool transmits = false;
    std::span<const FilmStack::Band> bands;

    void declare(Parameters& parameters) {
        parameters.add(base_color, "base_color", "of the matte base, the metal and what is transmitted", unit_range);
        parameters.add(metallic, "metallic", "the share of metal", unit_range);
        parameters.add(roughness, "roughness", "the root of GGX's alpha; a constant below 0.03 is a mirror",
                       unit_range);
        parameters.add(ior, "ior", "the dielectric's index", {1, 10});
        parameters.add(specular, "specular", "multiplies the dielectric's reflection", unit_range);
        parameters.add(specular_color, "specular_color", "multiplies that reflection head on", {0, 100});
        parameters.add(anisotropy, "anisotropy", "roughens it along one direction", unit_range);
        parameters.add(anisotropy_u, "anisotropy_u", "that direction's part along the tangent", {-1, 1});
        parameters.add(anisotropy_v, "anisotropy_v", "its part across the tangent", {-1, 1});
        parameters.add(anisotropy_rotation, "anisotropy_rotation", "turns it anticlockwise, in degrees", {-360, 360});
        parameters.add(clearcoat, "clearcoat", "the strength of a coat of index 1.5", unit_range);
        parameters.add(clearcoat_roughness, "clearcoat_roughness", "as roughness", unit_range);
        parameters.add(sheen_color, "sheen_color", "of fibres, as on velvet", unit_range);
        parameters.add(sheen_roughness, "sheen_roughness", "spreads the sheen from the rim", unit_range);
        parameters.add(diffuse_transmission, "diffuse_transmission", "the share of the matte base that goes through",
                       unit_range);
        parameters.add(diffuse_transmission_color, "diffuse_transmission_color", "its colour", unit_range);
        parameters.add(transmission, "transmission", "the share of the dielectric that is glass", unit_range);
        parameters.add(solid, "solid", "makes that glass refract; otherwise it is a thin wall");
        parameters.add(abbe, "abbe", "20 over glTF's dispersion; 0 is none", {0, 1000}).constant();
        parameters.add(iridescence, "iridescence", "the strength of a thin film", unit_range);
        parameters.add(iridescence_ior, "iridescence_ior", "its index", {1, 5});
        parameters.add(iridescence_thickness, "iridescence_thickness", "in nanometres", {0, 1e4});
        parameters.choice(form.part, "part", "lets the base and the coat have normal maps of their own, in a composite",
                          {"whole", "base", "coat"});
    }

    void prepare(const Preparation& preparation) {
        const auto is_used = [&](const float& strength) { return strength > 0 || preparation.varies(strength); };
        const auto is_smooth = [&](const float& width) { return width < 0.03f && !preparation.varies(width); };
        form.is_smooth = is_smooth(roughness) && !is_used(anisotropy);
        form.is_coat_smooth = is_smooth(clearcoat_roughness);
        form.is_spectral = preparation.builder().is_spectral();
        transmits = is_used(transmission) && form.part != Part::coat;
        const auto kind = [](bool is_delta) { return is_delta ? Lobe::delta_reflection : Lobe::glossy_reflection; };
        opaque_lobes = Lobe::diffuse_reflection | kind(form.is_smooth) |
                       (is_used(clearcoat) ? kind(form.is_coat_smooth) : Lobe::none);
        if (is_used(diffuse_transmission) && transmits && solid) {
            preparation.warn("a solid that refracts has no diffuse_transmission, so that is left out");
        } else if (is_used(diffuse_transmission)) {
            opaque_lobes = opaque_lobes | Lobe::diffuse_transmission;
        }
        if (abbe > 0 && transmits && solid) {
            if (preparation.varies(ior)) throw InputError("with an 'abbe', its 'ior' must be one number");
            spectral::disperse(ior, abbe, preparation);
        }
        if (!is_used(iridescence)) return;
        const FilmStack::Film film{iridescence_thickness, iridescence_ior, 0};
        bands = preparation.builder().keep<std::vector<FilmStack::Band>>(
            FilmStack::visible_bands({&film, 1}, preparation.varies(iridescence_thickness) ? 3 : 1));
    }

    const Bsdf& build(Arena& arena) const {
        auto& in = arena.make<Inputs<float>>(static_cast<const Inputs<float>&>(*this));
        if (!has(opaque_lobes, Lobe::diffuse_transmission)) in.diffuse_transmission = 0;
        Iridescence film{&in, iridescence, {iridescence_thickness, iridescence_ior, 0}, bands};
        if (wavelengths.is_spectral && iridescence > 0)
            film.bands = arena.make<std::array<FilmStack::Band, Spectrum::channels>>(
                FilmStack::bands_at(wavelengths.nanometres()));
        const Bsdf& opaque = arena.make<OpaqueBsdf>(opaque_lobes, in, form, film);
        if (!transmits) return opaque;
        const auto parts = arena.make_array<CompositeBsdf::Part>(2);
        parts[0] = {&opaque, 1};
        parts[1] = {&arena.make<Glass>(in, form, film, solid), (1 - metallic) * transmission};
        return arena.make<CompositeBsdf>(parts);
    }

    bool has_pack() const { return !transmits && bands.empty(); }

    const BsdfPack& pack(const PackInputs& at) const {
        return at.make<OpaquePack>(
            Inputs<Floats>{at(base_color), at(metallic), at(roughness), at(ior), at(specular), at(specular_color),
                           at(anisotropy), at(anisotropy_rotation), at(anisotropy_u), at(anisotropy_v), at(clearcoat),
                           at(clearcoat_roughness), at(sheen_color), at(sheen_roughness), at(diffuse_transmission),
                           at(diffuse_transmission_color)},
            form);
    }
};

const PackedBsdfRegistration<Settings> registration("gltf",
                                                    "the material of glTF with its extensions, alike on both sides",
                                                    {.isotropic = false, .delta = true});

}  // namespace
}  // namespace nacre::gltf
