#include "io/gltf/materials.h"

#include <fmt/format.h>

namespace nacre::gltf {
namespace {

Spectrum colour_of(const std::vector<double>& numbers) {
    return Spectrum::generate([&](int channel) { return static_cast<float>(numbers[channel]); });
}

class MaterialReader {
public:
    MaterialReader(const Json& material, Textures& textures)
        : json_(material), textures_(textures), bsdf_("bsdf", "gltf", material.where()) {
        json_.allow(
            "pbrMetallicRoughness normalTexture occlusionTexture emissiveTexture emissiveFactor alphaMode alphaCutoff "
            "doubleSided");
        bsdf_.named(std::string(json_["name"].text()));
    }

    Material read(size_t color_channels, bool solid_glass) {
        // Tangents follow the first set of uvs, so the normal maps have the first pick.
        const Paint normals = paint(json_["normalTexture"], "raw");
        const Json coat = extension("clearcoat",
                                    "clearcoatFactor clearcoatTexture clearcoatRoughnessFactor "
                                    "clearcoatRoughnessTexture clearcoatNormalTexture");
        const Paint coat_normals = paint(coat["clearcoatNormalTexture"], "raw");
        read_base(color_channels);
        result_.is_unlit = static_cast<bool>(json_.extension("KHR_materials_unlit"));
        result_.culls_back_faces = !json_["doubleSided"].boolean(false);
        if (result_.is_unlit) {
            add_emitter(base_, false);
            result_.bsdf = masked(Draft("bsdf", "diffuse", json_.where()).set("reflectance", 0.));
            return result_;
        }
        const double strength = extension("emissive_strength", "emissiveStrength")["emissiveStrength"].number(1);
        add_emitter(colour(json_, "emissive", 0, unbounded).remapped(static_cast<float>(strength)), true);
        read_dielectric();
        read_transmission(solid_glass);
        read_anisotropy();
        read_sheen_and_film();
        const Paint coat_strength = number(coat, "clearcoat", 0, "r");
        if (!coat_strength.is_black()) {
            coat_strength.apply_number_to(bsdf_, "clearcoat");
            number(coat, "clearcoatRoughness", 0, "g").apply_number_to(bsdf_, "clearcoat_roughness");
        }
        const double scale = json_["normalTexture"]["scale"].number(1);
        const double coat_scale = coat["clearcoatNormalTexture"]["scale"].number(1);
        if (coat_strength.is_black() || (normals.texture == coat_normals.texture && scale == coat_scale)) {
            result_.bsdf = masked(tilted(bsdf_, normals, scale));
            return result_;
        }
        Draft top = Draft("bsdf", "gltf", coat.where()).named(bsdf_->id);
        coat_strength.apply_number_to(top, "clearcoat");
        number(coat, "clearcoatRoughness", 0, "g").apply_number_to(top, "clearcoat_roughness");
        result_.bsdf = masked(Draft("bsdf", "composite", json_.where())
                                  .set("weights", "1 1")
                                  .hold(tilted(bsdf_.set("part", "base"), normals, scale))
                                  .hold(tilted(top.set("part", "coat"), coat_normals, coat_scale)));
        return result_;
    }

private:
    Json extension(const std::string& name, std::string_view keys) const {
        return json_.extension("KHR_materials_" + name).allow(keys);
    }
    Paint paint(const Json& info, std::string_view channels) {
        return textures_.paint(info, channels, result_.uv_sets);
    }

    /// Exporters round a little past the limits, and viewers clamp.
    static double limited(const Json& place, double value, double lowest, double highest) {
        const double kept = std::clamp(value, lowest, highest);
        if (std::abs(kept - value) > 1e-3)
            place.warn(fmt::format("{} is out of its range, and is taken as {}", value, kept));
        return kept;
    }
    static float share(const Json& factor, double missing) {
        return static_cast<float>(limited(factor, factor.number(missing), 0, 1));
    }
    static Spectrum colour_factor(const Json& factor, std::vector<double> missing, double highest = 1) {
        std::vector<double> numbers = factor.numbers(std::move(missing));
        for (double& number : numbers) number = limited(factor, number, 0, highest);
        return colour_of(numbers);
    }

    // Most parameters are NAMEFactor times NAMETexture.
    Paint number(const Json& owner, const std::string& name, double missing, std::string_view channel) {
        return paint(owner[name + "Texture"], channel).times({share(owner[name + "Factor"], missing)});
    }
    Paint colour(const Json& owner, const std::string& name, double missing, double highest = 1) {
        return paint(owner[name + "Texture"], "srgb")
            .times({colour_factor(owner[name + "Factor"], {missing, missing, missing}, highest)});
    }

    Paint attribute(const std::string& name) const {
        return {0, Draft("texture", "mesh_attribute", json_.where()).set("name", name)};
    }

    void read_base(size_t color_channels) {
        const Json pbr = json_["pbrMetallicRoughness"].allow(
            "baseColorFactor baseColorTexture metallicFactor roughnessFactor metallicRoughnessTexture");
        const Json old =
            extension("pbrSpecularGlossiness",
                      "diffuseFactor diffuseTexture specularFactor glossinessFactor specularGlossinessTexture");
        const Json factor = old ? old["diffuseFactor"] : pbr["baseColorFactor"];
        const Json texture = old ? old["diffuseTexture"] : pbr["baseColorTexture"];
        base_ = paint(texture, "srgb").times({colour_factor(factor, {1, 1, 1, 1})});
        if (color_channels > 0) base_ = base_.times(attribute("vertex_color"));
        base_.apply_to(bsdf_, "base_color");
        if (old) {
            // An index of 1.5 reflects a 25th head on.
            paint(old["specularGlossinessTexture"], "srgb")
                .times({colour_factor(old["specularFactor"], {1, 1, 1}) * 25})
                .apply_to(bsdf_, "specular_color");
            paint(old["specularGlossinessTexture"], "a")
                .remapped(-share(old["glossinessFactor"], 1), 1)
                .apply_number_to(bsdf_, "roughness");
        } else {
            paint(pbr["metallicRoughnessTexture"], "b")
                .times({share(pbr["metallicFactor"], 1)})
                .apply_number_to(bsdf_, "metallic");
            paint(pbr["metallicRoughnessTexture"], "g")
                .times({share(pbr["roughnessFactor"], 1)})
                .apply_number_to(bsdf_, "roughness");
        }
        const std::string_view mode = json_["alphaMode"].text("OPAQUE");
        if (mode == "OPAQUE") return;
        if (mode != "MASK" && mode != "BLEND")
            json_["alphaMode"].fail(fmt::format("it is '{}', and should be OPAQUE, MASK or BLEND", mode));
        alpha_ = paint(texture, "a").times({share(factor.at(3), 1)});
        if (color_channels == 4) alpha_ = alpha_.times(attribute("vertex_alpha"));
        if (mode == "MASK") alpha_ = alpha_.stepped(static_cast<float>(json_["alphaCutoff"].number(0.5)));
    }

    void add_emitter(const Paint& radiance, bool lights_others) {
        const Paint covered = radiance.times(alpha_);
        if (covered.is_black()) return;
        Draft emitter("emitter", "area", json_.where());
        covered.apply_to(emitter, "radiance");
        result_.emitter = emitter.set("two_sided", !result_.culls_back_faces).set("sampled", lights_others);
    }

    void read_dielectric() {
        const Json specular =
            extension("specular", "specularFactor specularTexture specularColorFactor specularColorTexture");
        const Json ior = extension("ior", "ior")["ior"];
        // An index of 0 stands for one that reflects everything.
        const bool is_total = ior.number(1) == 0;
        if (ior && !is_total) bsdf_.set("ior", limited(ior, ior.number(), 1, 10));
        if (specular) number(specular, "specular", 1, "a").apply_number_to(bsdf_, "specular");
        if (specular || is_total)
            colour(specular, "specularColor", 1, is_total ? 4 : 100)
                .remapped(is_total ? 25 : 1)
                .apply_to(bsdf_, "specular_color");
    }

    void read_transmission(bool solid_glass) {
        const Paint clear =
            number(extension("transmission", "transmissionFactor transmissionTexture"), "transmission", 0, "r");
        const Json matte = extension("diffuse_transmission",
                                     "diffuseTransmissionFactor diffuseTransmissionTexture "
                                     "diffuseTransmissionColorFactor diffuseTransmissionColorTexture");
        const Paint diffuse = number(matte, "diffuseTransmission", 0, "a");
        if (!clear.is_black()) clear.apply_number_to(bsdf_, "transmission");
        if (!diffuse.is_black()) {
            diffuse.apply_number_to(bsdf_, "diffuse_transmission");
            colour(matte, "diffuseTransmissionColor", 1).apply_to(bsdf_, "diffuse_transmission_color");
        }
        const Json volume =
            extension("volume", "thicknessFactor thicknessTexture attenuationDistance attenuationColor");
        const bool is_solid = volume["thicknessFactor"].number(0) > 0 || (solid_glass && !clear.is_black());
        if (!is_solid || (clear.is_black() && diffuse.is_black())) return;
        bsdf_.set("solid", true);
        result_.culls_back_faces = false;
        const Json dispersion = extension("dispersion", "dispersion")["dispersion"];
        if (dispersion.number(0) > 0.02) bsdf_.set("abbe", 20 / dispersion.number());
        const Spectrum left = colour_factor(volume["attenuationColor"], {1, 1, 1});
        if (!volume["attenuationDistance"] || left == 1) return;
        const double distance = volume["attenuationDistance"].number();
        if (!(distance > 0)) volume["attenuationDistance"].fail("it should be above 0");
        const Spectrum sigma_a = left.map([&](float channel) {
            return static_cast<float>(std::min(-std::log(std::max<double>(channel, 1e-10)) / distance, 1e18));
        });
        result_.interior =
            Draft("medium", "homogeneous", volume.where()).set("sigma_a", sigma_a).set("sigma_s", Spectrum(0));
    }

    void read_anisotropy() {
        const Json anisotropy = extension("anisotropy", "anisotropyStrength anisotropyRotation anisotropyTexture");
        const Json texture = anisotropy["anisotropyTexture"];
        const Paint strength = paint(texture, "b").times({share(anisotropy["anisotropyStrength"], 0)});
        if (strength.is_black()) return;
        result_.needs_tangents = true;
        strength.apply_number_to(bsdf_, "anisotropy");
        const Paint handedness{0, Draft("texture", "handedness", anisotropy.where())};
        const auto degrees =
            static_cast<float>(std::remainder(anisotropy["anisotropyRotation"].number(0) / radians(1), 360));
        handedness.times({degrees}).apply_number_to(bsdf_, "anisotropy_rotation");
        if (!texture) return;
        paint(texture, "r").remapped(2, -1).apply_number_to(bsdf_, "anisotropy_u");
        paint(texture, "g").remapped(2, -1).times(handedness).apply_number_to(bsdf_, "anisotropy_v");
    }

    void read_sheen_and_film() {
        if (const Json sheen =
                extension("sheen", "sheenColorFactor sheenColorTexture sheenRoughnessFactor sheenRoughnessTexture")) {
            colour(sheen, "sheenColor", 0).apply_to(bsdf_, "sheen_color");
            number(sheen, "sheenRoughness", 0, "a").apply_number_to(bsdf_, "sheen_roughness");
        }
        const Json film = extension("iridescence",
                                    "iridescenceFactor iridescenceTexture iridescenceIor iridescenceThicknessMinimum "
                                    "iridescenceThicknessMaximum iridescenceThicknessTexture");
        if (!film) return;
        number(film, "iridescence", 0, "r").apply_number_to(bsdf_, "iridescence");
        bsdf_.set("iridescence_ior", limited(film["iridescenceIor"], film["iridescenceIor"].number(1.3), 1, 5));
        const auto thinnest = static_cast<float>(film["iridescenceThicknessMinimum"].number(100));
        const auto thickest = static_cast<float>(film["iridescenceThicknessMaximum"].number(400));
        paint(film["iridescenceThicknessTexture"], "g")
            .remapped(thickest - thinnest, thinnest)
            .apply_number_to(bsdf_, "iridescence_thickness");
    }

    NodePtr tilted(const NodePtr& bsdf, const Paint& normals, double scale) {
        if (normals.texture == nullptr) return bsdf;
        result_.needs_tangents = true;
        return Draft("bsdf", "normalmap", json_.where())
            .hold(normals.texture, "normalmap")
            .set("strength", scale)
            .set("green_is_up", true)
            .hold(bsdf);
    }

    NodePtr masked(const NodePtr& bsdf) const {
        if (alpha_.texture == nullptr && alpha_.colour == 1) return bsdf;
        Draft mask("bsdf", "mask", json_.where());
        alpha_.apply_number_to(mask, "opacity");
        return mask.hold(bsdf);
    }

    const Json& json_;
    Textures& textures_;
    Draft bsdf_;
    Paint base_;
    Paint alpha_{1};
    Material result_;
};

}  // namespace

void Material::apply_to(Draft& shape) const {
    shape.hold(bsdf).hold(emitter).hold(interior, "interior");
    if (culls_back_faces) shape.set("cull_back_faces", true);
    if (is_unlit) shape.set("visible_to_bounces", false).set("casts_shadows", false);
}

Material read_material(const Json& material, size_t color_channels, bool solid_glass, Textures& textures) {
    return MaterialReader(material, textures).read(color_channels, solid_glass);
}

}  // namespace nacre::gltf
