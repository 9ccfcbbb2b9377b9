#include "io/pbrt/material_parts.h"

#include <fmt/format.h>

#include "core/text/words.h"
#include "io/pbrt/media.h"

namespace nacre::pbrt {
namespace {

/// Applies a function to a constant, or to a texture through a ramp whose points crowd towards both 0 and 1.
Paint mapped(const Paint& paint, const std::function<float(float)>& function) {
    if (paint.texture == nullptr) return {paint.colour.map(std::cref(function))};
    constexpr int steps = 128;
    std::string inputs;
    std::string outputs;
    for (int step = 0; step <= steps; ++step) {
        const float input = sqr(std::sin(pi / 2 * static_cast<float>(step) / steps));
        inputs += fmt::format("{:.5g} ", input);
        outputs += fmt::format("{:.4g} ", function(input));
    }
    return {0, Draft("texture", "ramp", paint.texture->where)
                   .hold(paint.texture, "source")
                   .set("inputs", inputs)
                   .set("outputs", outputs)};
}

bool may_pass_one(const NodePtr& texture) {
    return std::ranges::any_of(texture->properties, [](const Property& property) {
        if (const auto* colour = std::get_if<Spectrum>(&property.value)) return colour->largest() > 1;
        const std::string name = property.name == "filename" ? lower_case(to_text(property.value)) : "";
        return name.ends_with(".exr") || name.ends_with(".pfm") || name.ends_with(".hdr");
    });
}

float alpha_of_v3(float roughness) {
    const double x = std::log(std::max<double>(roughness, 1e-3));
    return static_cast<float>(1.62142 + x * (0.819955 + x * (0.1734 + x * (0.0171201 + x * 0.000640711))));
}

Paint k_of(const Paint& reflectance) {
    return mapped(reflectance, [](float given) {
        const double share = std::clamp<double>(given, 0, 0.9999);
        return static_cast<float>(2 * std::sqrt(share / (1 - share)));
    });
}

}  // namespace

void MaterialParts::Alphas::apply_to(Draft& bsdf) const {
    u.apply_number_to(bsdf, "alpha_u");
    v.apply_number_to(bsdf, "alpha_v");
}

Draft MaterialParts::with(Draft node, const std::string& name, const Paint& paint) const {
    if (paint.texture == nullptr && paint.colour.largest() > 1 && context.is_v3())
        return node.hold(Draft("texture", "rawconstant", directive.where).set("value", paint.colour), name);
    paint.apply_to(node, name);
    return node;
}

NodePtr MaterialParts::sum(std::initializer_list<NodePtr> parts) const {
    Draft composite = bsdf("composite");
    std::string weights;
    for (const NodePtr& part : parts) {
        composite.hold(part);
        if (part != nullptr) weights += "1 ";
    }
    if (composite->children.empty()) return diffuse({});
    return composite->children.size() == 1 ? composite->children[0].node : composite.set("weights", weights);
}

Paint MaterialParts::index(std::string_view name, float missing) const {
    const Parameter* given = directive.find(name);
    return given != nullptr && given->type != "texture" && given->type != "float" ? colour(name, missing)
                                                                                  : number(name, missing);
}

Paint MaterialParts::albedo(std::string_view name, float missing, const Paint& scale) const {
    Paint paint = colour(name, missing).times(scale);
    if (paint.texture == nullptr) return {min(paint.colour, 1)};
    Draft clipped = Draft("texture", "ramp", directive.where).hold(paint.texture, "source");
    // A ramp is slow and reads only RGB, so it is kept for the textures that need it.
    if (std::ranges::none_of(descendants(*NodePtr(clipped)), may_pass_one)) return paint;
    return {0, clipped.set("inputs", "0 1").set("outputs", "0 1")};
}

NodePtr MaterialParts::part(const Entity& material) const {
    const Material inner = materials.of(material);
    if (inner.interior != nullptr) context.report_unsupported(directive, "a mix that holds a subsurface material");
    return inner.bsdf;
}

NodePtr MaterialParts::blend(const NodePtr& first, const NodePtr& second, const Paint& share) const {
    if (share.texture == nullptr && share.colour != share.colour[0])
        context.warn(directive, "a coloured amount or opacity is taken as its luminance");
    if (share.texture == nullptr && share.colour == 1) return second;
    Draft node = bsdf("blendbsdf").hold(first).hold(second);
    Paint{share.colour.luminance(), share.texture}.apply_number_to(node, "weight");
    return node;
}

MaterialParts::Alphas MaterialParts::alphas(float missing, const std::string& prefix) const {
    const std::string both = prefix + "roughness";
    directive.find(both);
    const auto along = [&](const std::string& axis) {
        return number(directive.either(prefix + axis + "roughness", both), missing);
    };
    Alphas result{along("u"), along("v")};
    const bool is_zero = result.u.is_black() && result.v.is_black();
    if (directive.boolean("remaproughness", true)) {
        for (Paint* alpha : {&result.u, &result.v})
            *alpha = mapped(
                *alpha,
                context.is_v3() ? alpha_of_v3 : +[](float roughness) { return std::sqrt(std::max(roughness, 0.f)); });
    }
    const bool is_narrow = result.u.texture == nullptr && result.v.texture == nullptr &&
                           std::max(result.u.colour[0], result.v.colour[0]) < 1e-3f;
    // In version 3 only glass, whose default is 0, is smooth there.
    result.is_smooth = is_narrow || (is_zero && missing == 0);
    return result;
}

Draft MaterialParts::boundary(const std::string& type, const Alphas& roughness) const {
    if (roughness.is_smooth) return bsdf(type);
    Draft node = bsdf("rough" + type).set("distribution", "ggx_correlated");
    roughness.apply_to(node);
    return node;
}

Draft MaterialParts::dielectric(const Alphas& roughness, std::string_view name, float missing) const {
    Draft node = boundary("dielectric", roughness).set("ext_ior", 1.);

    // pbrt calls Schott's SF5, SF10 and SF11 by shorter names.
    if (const std::string glass = built_in_name(directive.find(name), "glass-"); !glass.empty())
        return node.set("glass", glass == "F5" || glass == "F10" || glass == "F11" ? "S" + glass : glass);
    index(name, missing).apply_number_to(node, "int_ior");
    return node;
}

Draft MaterialParts::conductor(const Alphas& roughness, const std::string& prefix) const {
    Draft node = boundary("conductor", roughness);
    const std::array<const Parameter*, 2> given{directive.find(prefix + "eta"), directive.find(prefix + "k")};
    const auto by_reflectance = [&](const Paint& reflectance) {
        k_of(reflectance).apply_to(node, "k");
        return node.set("eta", Spectrum(1));
    };
    if (const Parameter* reflectance = context.is_v3() ? nullptr : directive.find("reflectance")) {
        if (given[0] != nullptr || given[1] != nullptr) directive.fail("give either a reflectance, or eta and k");
        return by_reflectance(reflectance->type == "texture"
                                  ? colour("reflectance", 0)
                                  : Paint{colour_of(directive, *reflectance, context).reflectance()});
    }
    const std::string eta = given[0] != nullptr ? built_in_name(given[0], "metal-", "-eta") : "Cu";
    const std::string k = given[1] != nullptr ? built_in_name(given[1], "metal-", "-k") : "Cu";
    if (eta == "CuZn" && k == eta) {
        context.warn(directive, "brass is taken by its colour, as Nacre has no spectrum of it");
        return by_reflectance({{0.910f, 0.778f, 0.423f}});
    }
    if (!eta.empty() && eta == k) return node.set("material", eta);
    // Where only one is given, the other is copper's.
    colour(prefix + "eta", {0.2004f, 0.9240f, 1.1022f}).apply_to(node, "eta");
    colour(prefix + "k", {3.9129f, 2.4528f, 2.1422f}).apply_to(node, "k");
    return node;
}

Material MaterialParts::subsurface() const {
    context.has_subsurface = true;
    Draft surface = dielectric(alphas(0), "eta", 1.33f);
    if (context.is_v3())
        with(with(surface, "specular_reflectance", colour("Kr", 1)), "specular_transmittance", colour("Kt", 1));
    if (directive.find("mfp") == nullptr && directive.find("reflectance") == nullptr && directive.find("Kd") == nullptr)
        return {surface, homogeneous_medium(directive, directive.text("name"), true, context)};
    Draft filled =
        bsdf("subsurface").hold(surface).set("scale", directive.number("scale", 1)).set("g", directive.number("g", 0));
    colour(directive.either("Kd", "reflectance"), 0.5f).apply_to(filled, "color");
    colour("mfp", 1).apply_to(filled, "mean_free_path");
    return {filled, nullptr};
}

NodePtr MaterialParts::hair() const {
    Draft node = bsdf("hair").set("ext_ior", 1.);
    const Paint azimuthal = number("beta_n", 0.3f);
    azimuthal.apply_number_to(node, "azimuthal_roughness");
    number("beta_m", 0.3f).apply_number_to(node, "longitudinal_roughness");
    number("alpha", 2).apply_number_to(node, "scale_tilt");
    number("eta", 1.55f).apply_number_to(node, "int_ior");
    if (directive.find("sigma_a") != nullptr) {
        colour("sigma_a", 0).apply_to(node, "sigma_a");
    } else if (const std::string_view name = directive.either("color", "reflectance");
               directive.find(name) != nullptr) {
        if (azimuthal.texture != nullptr) directive.fail("with a reflectance, Nacre needs a constant beta_n");
        // This is the fit of Chiang et al. 2016.
        const double b = azimuthal.colour[0];
        const double depth = 5.969 + b * (-0.215 + b * (2.532 + b * (-10.73 + b * (5.574 + b * 0.245))));
        mapped(colour(name, 0), [&](float share) {
            return static_cast<float>(sqr(std::log(std::max<double>(share, 1e-6)) / depth));
        }).apply_to(node, "sigma_a");
    } else {
        number("eumelanin", directive.find("pheomelanin") != nullptr ? 0 : 1.3f).apply_number_to(node, "eumelanin");
        number("pheomelanin", 0).apply_number_to(node, "pheomelanin");
    }
    return node;
}

}  // namespace nacre::pbrt
