#include "io/pbrt/material_parts.h"

namespace nacre::pbrt {
namespace {

/// The medium of pbrt's coat has an extinction of 1.
NodePtr coated(const MaterialParts& parts, const Draft& coat, const NodePtr& base) {
    Draft layer = parts.bsdf("layer").hold(coat);
    const Paint albedo = parts.albedo("albedo", 0);
    albedo.remapped(-1, 1).apply_to(layer, "sigma_a");
    albedo.apply_to(layer, "sigma_s");
    parts.number("thickness", 0.01f).apply_number_to(layer, "thickness");
    parts.number("g", 0).apply_number_to(layer, "g");
    parts.directive.ignore("maxdepth nsamples");
    return parts.two_sided(parts.bsdf("layered").hold(layer).hold(base));
}

NodePtr mixed(const MaterialParts& parts) {
    const Parameter* names = parts.directive.find("materials");
    if (names == nullptr || names->strings.size() != 2)
        parts.directive.fail("it needs \"string materials\", with two names");
    const auto part = [&](size_t which) {
        return parts.part(parts.context.find("material", names->strings[which], names->where));
    };
    const std::array ends{part(0), part(1)};
    return parts.blend(ends[0], ends[1], parts.number("amount", 0.5f));
}

}  // namespace

NodePtr bsdf_of_v4(const std::string& type, const MaterialParts& parts) {
    if (type == "diffuse") return parts.two_sided(parts.diffuse(parts.albedo("reflectance", 0.5f)));
    if (type == "conductor") return parts.two_sided(parts.conductor(parts.alphas(0)));
    if (type == "dielectric") return parts.dielectric(parts.alphas(0), "eta", 1.5f);
    if (type == "mix") return mixed(parts);
    if (type == "measured")
        return parts.two_sided(parts.bsdf("measured").set("filename", parts.directive.required_text("filename")));
    if (type == "thindielectric") {
        Draft pane = parts.bsdf(type).set("ext_ior", 1.);
        parts.index("eta", 1.5f).apply_number_to(pane, "int_ior");
        return pane;
    }
    if (type == "diffusetransmission") {
        const auto scaled = [&](std::string_view name) { return parts.albedo(name, 0.25f, parts.number("scale", 1)); };
        return parts.sum({parts.two_sided(parts.diffuse(scaled("reflectance"))),
                          parts.with(parts.bsdf("difftrans"), "transmittance", scaled("transmittance"))});
    }
    if (type == "coateddiffuse")
        return coated(parts, parts.dielectric(parts.alphas(0), "eta", 1.5f),
                      parts.diffuse(parts.albedo("reflectance", 0.5f)));
    if (type != "coatedconductor") return nullptr;
    Draft metal = parts.conductor(parts.alphas(0, "conductor."), "conductor.");
    parts.index("interface.eta", 1.5f).apply_number_to(metal, "ext_eta");
    return coated(parts, parts.dielectric(parts.alphas(0, "interface."), "interface.eta", 1.5f), metal);
}

}  // namespace nacre::pbrt
