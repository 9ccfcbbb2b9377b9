#include "io/pbrt/material_parts.h"

namespace nacre::pbrt {
namespace {

NodePtr matte(const MaterialParts& parts, const Paint& colour) {
    return colour.is_black() ? nullptr : NodePtr(parts.two_sided(parts.diffuse(colour)));
}

/// A conductor that absorbs nothing has a dielectric's Fresnel term.
NodePtr highlight(const MaterialParts& parts, const Paint& colour, const MaterialParts::Alphas& roughness,
                  const Paint& eta) {
    if (colour.is_black()) return nullptr;
    Draft lobe =
        parts.with(parts.boundary("conductor", roughness), "specular_reflectance", colour).set("k", Spectrum(0));
    eta.apply_to(lobe, "eta");
    return parts.two_sided(lobe);
}

NodePtr refraction(const MaterialParts& parts, const Paint& colour, const MaterialParts::Alphas& roughness,
                   std::string_view index) {
    if (colour.is_black()) return nullptr;
    return parts.with(parts.dielectric(roughness, index, 1.5f), "specular_transmittance", colour)
        .set("specular_reflectance", Spectrum(0));
}

NodePtr oren_nayar(const MaterialParts& parts) {
    const Paint sigma = parts.number("sigma", 0);
    if (sigma.is_black()) return parts.two_sided(parts.diffuse(parts.colour("Kd", 0.5f)));
    Draft rough =
        parts.with(parts.bsdf("orennayar"), "reflectance", parts.colour("Kd", 0.5f)).set("variant", "qualitative");
    Paint{min(sigma.colour, 90), sigma.texture}.remapped(pi / 180).apply_number_to(rough, "sigma");
    return parts.two_sided(rough);
}

NodePtr uber(const MaterialParts& parts) {
    const std::string_view index = parts.directive.either("eta", "index");
    const Paint eta = parts.number(index, 1.5f);
    const MaterialParts::Alphas smooth{.is_smooth = true};
    const NodePtr solid = parts.sum({matte(parts, parts.colour("Kd", 0.25f)),
                                     highlight(parts, parts.colour("Ks", 0.25f), parts.alphas(0.1f), eta),
                                     highlight(parts, parts.colour("Kr", 0), smooth, eta),
                                     refraction(parts, parts.colour("Kt", 0), smooth, index)});
    return parts.blend(parts.bsdf("null"), solid, parts.colour("opacity", 1));
}

NodePtr translucent(const MaterialParts& parts) {
    const std::array paints{parts.colour("Kd", 0.25f), parts.colour("Ks", 0.25f), parts.colour("reflect", 0.5f),
                            parts.colour("transmit", 0.5f)};
    const auto& [diffuse, glossy, back, through] = paints;
    const MaterialParts::Alphas roughness = parts.alphas(0.1f);
    return parts.sum({matte(parts, diffuse.times(back)),
                      parts.with(parts.bsdf("difftrans"), "transmittance", diffuse.times(through)),
                      highlight(parts, glossy.times(back), roughness, {1.5f}),
                      refraction(parts, glossy.times(through), roughness, "")});
}

NodePtr mixed(const MaterialParts& parts) {
    const auto part = [&](std::string_view name) {
        const std::string wanted = parts.directive.required_text(name);
        const Parameter& parameter = *parts.directive.find(name);
        return parts.part(parameter.meant != nullptr ? *parameter.meant
                                                     : parts.context.find("material", wanted, parameter.where));
    };
    const std::array ends{part("namedmaterial2"), part("namedmaterial1")};
    return parts.blend(ends[0], ends[1], parts.colour("amount", 0.5f));
}

NodePtr disney(const MaterialParts& parts) {
    parts.context.warn(parts.directive, "'disney' is taken as Nacre's 'principled', whose lobes differ a little");
    const bool is_thin = parts.directive.boolean("thin", false);
    Draft node =
        parts.with(parts.bsdf(is_thin ? "principledthin" : "principled"), "base_color", parts.colour("color", 0.5f));
    const auto copy = [&](std::string_view from, const std::string& to, float missing) {
        parts.number(from, missing).apply_number_to(node, to);
    };
    copy("roughness", "roughness", 0.5f);
    copy("eta", "eta", 1.5f);
    copy("anisotropic", "anisotropic", 0);
    copy("speculartint", "spec_tint", 0);
    copy("spectrans", "spec_trans", 0);
    copy("sheen", "sheen", 0);
    copy("sheentint", "sheen_tint", 0.5f);
    if (parts.colour("scatterdistance", 0).is_black() || is_thin) {
        parts.directive.ignore("flatness difftrans");
    } else {
        parts.context.report_unsupported(parts.directive, "a disney material's scatterdistance");
    }
    if (is_thin) {
        copy("flatness", "flatness", 0);
        copy("difftrans", "diff_trans", 1);
        return node;
    }
    copy("metallic", "metallic", 0);
    copy("clearcoat", "clearcoat", 0);
    copy("clearcoatgloss", "clearcoat_gloss", 1);
    return parts.number("spectrans", 0).is_black() ? parts.two_sided(node) : node;
}

}  // namespace

NodePtr bsdf_of_v3(const std::string& type, const MaterialParts& parts) {
    if (type == "matte") return oren_nayar(parts);
    if (type == "mirror")
        return parts.two_sided(parts.with(parts.bsdf("mirror"), "reflectance", parts.colour("Kr", 0.9f)));
    if (type == "metal") return parts.two_sided(parts.conductor(parts.alphas(0.01f)));
    if (type == "uber") return uber(parts);
    if (type == "translucent") return translucent(parts);
    if (type == "mix") return mixed(parts);
    if (type == "disney") return disney(parts);
    // Its Fresnel term is that of leaving glass.
    if (type == "plastic")
        return parts.sum({matte(parts, parts.colour("Kd", 0.25f)),
                          highlight(parts, parts.colour("Ks", 0.25f), parts.alphas(0.1f), {1 / 1.5f})});
    if (type == "glass") {
        const Draft glass = parts.dielectric(parts.alphas(0), parts.directive.either("eta", "index"), 1.5f);
        parts.with(glass, "specular_reflectance", parts.colour("Kr", 1));
        return parts.with(glass, "specular_transmittance", parts.colour("Kt", 1));
    }
    if (type != "substrate") return nullptr;
    Draft blend = parts.with(parts.bsdf("fresnelblend"), "diffuse_reflectance", parts.colour("Kd", 0.5f));
    parts.alphas(0.1f).apply_to(blend);
    return parts.two_sided(parts.with(blend, "specular_reflectance", parts.colour("Ks", 0.5f)));
}

}  // namespace nacre::pbrt
