#include <fmt/format.h>

#include "core/text/words.h"
#include "io/course/metu/context.h"

namespace nacre::metu {
namespace {

/// An image as its file stores it, with integers from 0 to 1.
Draft bitmap_of(const Context& context, const Tag& map, bool is_nearest) {
    const Tag& image = context.image(map.require("ImageId"));
    return Draft("texture", "bitmap", image.where)
        .set("filename", image.text)
        .set("raw", !map.flag("degamma"))
        .set("filter_type", is_nearest ? "nearest" : "bilinear_from_corners");
}

/// The number that the file stores for a texture's value of 1.
float stored_white(const Context& context, const Tag& map) {
    if (lower_case(map.attribute("type")) != "image") return 1;
    const std::string name = context.image(map.require("ImageId")).word();
    return name.ends_with(".exr") || name.ends_with(".hdr") ? 1 : 255;
}

Draft pattern_of(const Context& context, const Tag& map) {
    context.expect_only(map,
                        "ImageId DecalMode Interpolation Normalizer BumpFactor NoiseScale NoiseConversion NumOctaves "
                        "BlackColor WhiteColor Scale Offset");
    const std::string type = lower_case(map.attribute("type"));
    if (type == "image")
        return bitmap_of(context, map, !map["Interpolation"] || map["Interpolation"].word() == "nearest");
    if (type == "perlin") {
        return Draft("texture", "perlin", map.where)
            .set("frequency", map["NoiseScale"].number(1))
            .set("octaves", map["NumOctaves"].number(1))
            .set("absolute", map["NoiseConversion"].word() == "absval");
    }
    if (type != "checkerboard") map.fail("its type must be image, perlin or checkerboard");
    return Draft("texture", "solidcheckerboard", map.where)
        .set("odd", map["BlackColor"].colour())
        .set("even", map["WhiteColor"] ? map["WhiteColor"].colour() : 1)
        .set("frequency", map["Scale"].number(1))
        .set("offset", map["Offset"].number(0));
}

Paint value_of(const Context& context, const Tag& map) {
    Paint pattern{0, pattern_of(context, map)};
    if (lower_case(map.attribute("type")) != "image") return pattern;
    if (map["Normalizer"].number(255) <= 0) map["Normalizer"].fail("it must be above 0");
    return pattern.remapped(stored_white(context, map) / static_cast<float>(map["Normalizer"].number(255)));
}

void choose_brdf(const Context& context, const Tag& material, Draft& shading) {
    shading.set("exponent", material["PhongExponent"].number(1));
    if (material.attribute("BRDF").empty()) return;
    const Tag& brdf = Context::find(context.root["BRDFs"], "", material.attribute("BRDF"), material);
    shading.set("exponent", brdf["Exponent"].number(1));
    if (brdf.is("TorranceSparrow")) {
        shading.set("highlight", "torrancesparrow").set("diffuse_fresnel", brdf.flag("kdfresnel"));
        shading.set("eta", material["RefractionIndex"].number(brdf["RefractiveIndex"].number(1)))
            .set("k", material["AbsorptionIndex"].number(0));
        return;
    }
    const bool is_original = brdf.is("OriginalPhong") || brdf.is("OriginalBlinnPhong");
    if (!is_original && !brdf.is("ModifiedPhong") && !brdf.is("ModifiedBlinnPhong"))
        brdf.fail("it is no BRDF of the course");
    shading.set("highlight", brdf.is("OriginalPhong") || brdf.is("ModifiedPhong") ? "phong" : "blinn");
    shading.set("form", is_original ? "original" : brdf.flag("normalized") ? "normalized" : "modified");
}

/// Null for a material that spawns no rays.
NodePtr rays_of(const Tag& material, const std::string& type) {
    Draft rays("bsdf", "classicspecular", material.where);
    rays.set("reflection_blur", material["Roughness"].number(0))
        .set("refraction_blur", material["Roughness"].number(0));
    const Spectrum tint = material["MirrorReflectance"].colour();
    if (type == "mirror") return rays.set("reflectance", tint).set("fresnel_tint", Spectrum(0)).set("leaks", true);
    rays.set("eta", std::max(material["RefractionIndex"].number(1), 1e-3));
    if (type == "conductor")
        return rays.set("fresnel", "conductor")
            .set("fresnel_tint", tint)
            .set("k", material["AbsorptionIndex"].number(0));
    if (type != "dielectric") return nullptr;
    const Spectrum absorption = material["AbsorptionCoefficient"].colour();
    if (!absorption.is_black())
        rays.hold(Draft("texture", "rayabsorption", material.where).set("sigma_a", absorption), "back_tint");
    return rays;
}

bool tilts(const Tag& map) { return map["DecalMode"].word().ends_with("_normal"); }

NodePtr tilted(const Context& context, const NodePtr& bsdf, const Tag& map, const Transform& object_to_world,
               bool is_sphere) {
    Draft bump("bsdf", "classicbump", map.where);
    bump.hold(bsdf).set("object_to_world", object_to_world);
    if (map["DecalMode"].word() == "replace_normal")
        return bump.set("method", "normals").hold(pattern_of(context, map));
    bump.set("scale", map["BumpFactor"].number(1) * stored_white(context, map));
    if (lower_case(map.attribute("type")) == "image") return bump.hold(bitmap_of(context, map, true));
    return bump.set("method", "solid")
        .set("object_to_world", is_sphere ? Transform{} : object_to_world)
        .hold(pattern_of(context, map));
}

/// A texture that is seen as it is, unshaded, and is not sampled as a light.
Finish unshaded(const Context& context, const Tag& map) {
    const float white = lower_case(map.attribute("type")) == "image" ? stored_white(context, map) : 255;
    Draft emitter("emitter", "area", map.where);
    Paint{0, pattern_of(context, map)}.remapped(white * context.unit).apply_to(emitter, "radiance");
    return {nullptr, emitter.set("two_sided", true).set("sampled", false)};
}

Finish make_finish(const Context& context, const Tag& material, const std::vector<const Tag*>& maps,
                   const Transform& object_to_world, bool is_sphere) {
    context.expect_only(material,
                        "AmbientReflectance DiffuseReflectance SpecularReflectance PhongExponent MirrorReflectance "
                        "RefractionIndex AbsorptionIndex AbsorptionCoefficient Roughness");
    const auto colour = [&](const char* name) {
        return material[name].colour().map(
            [&](float channel) { return material.flag("degamma") ? std::pow(channel, 2.2f) : channel; });
    };
    Paint diffuse{colour("DiffuseReflectance")};
    Paint specular{colour("SpecularReflectance")};
    for (const Tag* map : maps) {
        const std::string mode = map->require("DecalMode").word();
        if (mode == "replace_all") return unshaded(context, *map);
        if (mode == "replace_kd") {
            diffuse = value_of(context, *map);
        } else if (mode == "blend_kd") {
            diffuse = value_of(context, *map).remapped(0.5f, colour("DiffuseReflectance") / 2);
        } else if (mode == "replace_ks") {
            specular = value_of(context, *map);
        } else if (mode != "replace_normal" && mode != "bump_normal" && mode != "replace_background") {
            (*map)["DecalMode"].fail("'" + mode +
                                     "' is not one of replace_kd, blend_kd, replace_ks, replace_all, replace_normal, "
                                     "bump_normal, replace_background");
        }
    }

    std::string type = lower_case(material.attribute("type"));
    if (context.is_ceng477 && type.empty() && !material["MirrorReflectance"].colour().is_black()) type = "mirror";
    if (!type.empty() && type != "mirror" && type != "conductor" && type != "dielectric")
        context.diagnostics.warn(
            material.where,
            "the type '" + type + "' is none of mirror, conductor and dielectric, so it reflects no rays");
    Draft shading("bsdf", "classicshading", material.where);
    shading.set("ambient", colour("AmbientReflectance")).set("seen_from_behind", type != "dielectric");
    // The course starts a reflected ray on the front of a surface, so from behind it hits that surface again.
    if (type == "mirror") shading.set("echo", material["MirrorReflectance"].colour());
    diffuse.apply_to(shading, "diffuse");
    specular.apply_to(shading, "specular");
    choose_brdf(context, material, shading);

    NodePtr bsdf = shading;
    if (const NodePtr rays = rays_of(material, type))
        bsdf = Draft("bsdf", "composite", material.where).set("weights", "1,1").hold(shading).hold(rays);
    for (const Tag* map : maps) {
        if (tilts(*map)) bsdf = tilted(context, bsdf, *map, object_to_world, is_sphere);
    }
    bsdf->id = "material" + material.attribute("id");
    return {bsdf};
}

}  // namespace

Finish Materials::finish(const Tag& material, const Tag& textures, const Transform& object_to_world, bool is_sphere) {
    std::string key = material.text + "/" + textures.text;
    std::vector<const Tag*> maps;
    for (const std::string_view id : split(textures.text, whitespace)) {
        if (tilts(*maps.emplace_back(&Context::find(context_.root["Textures"], "TextureMap", id, textures))))
            key += fmt::format("/{}/{}", to_text(object_to_world), is_sphere);
    }
    if (!made_.contains(key))
        made_[key] =
            make_finish(context_, Context::find(context_.root["Materials"], "Material", material.text, material), maps,
                        object_to_world, is_sphere);
    return made_[key];
}

Paint Materials::background(double width, double height) const {
    for (const Tag* map : context_.root["Textures"].all("TextureMap")) {
        if ((*map)["DecalMode"].word() != "replace_background") continue;
        if (lower_case(map->attribute("type")) != "image") map->fail("a background must be an image");
        // The course reads it at each pixel's corner. The margin keeps rounding from picking the texel before.
        return Paint{0, pattern_of(context_, *map)
                            .set("to_uv", translation({-0.499 / width, -0.499 / height, 0}))
                            .set("wrap_mode", "clamp")}
            .remapped(stored_white(context_, *map) * context_.unit);
    }
    return {context_.root["BackgroundColor"].colour() * context_.unit};
}

}  // namespace nacre::metu
