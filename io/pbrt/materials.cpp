#include "core/text/words.h"
#include "io/pbrt/material_parts.h"

namespace nacre::pbrt {
namespace {

NodePtr bumped(const NodePtr& bsdf, const MaterialParts& parts) {
    const Directive& directive = parts.directive;
    const Paint height = parts.number(parts.context.is_v3() ? "bumpmap" : "displacement", 0);
    if (const std::string normals = parts.context.is_v3() ? "" : directive.text("normalmap"); !normals.empty()) {
        const bool is_raw = !lower_case(normals).ends_with(".jpg") && !lower_case(normals).ends_with(".jpeg") &&
                            !lower_case(normals).ends_with(".tga");
        return parts.bsdf("normalmap")
            .hold(upright_bitmap(normals, directive.where).set("raw", is_raw), "normalmap")
            .hold(bsdf);
    }
    return height.texture == nullptr ? bsdf : parts.bsdf("bumpmap").hold(height.texture).hold(bsdf);
}

}  // namespace

Material Materials::translate(const Directive& directive) {
    const MaterialParts parts(directive, *this);
    const bool is_named = directive.name == "MakeNamedMaterial";
    const std::string type = is_named ? directive.required_text("type") : directive.type();
    Material material;
    if (type == "interface" || type == "none" || type.empty()) {
        material.bsdf = parts.bsdf("null");
    } else if (type == "subsurface" || type == "kdsubsurface") {
        material = parts.subsurface();
    } else {
        material.bsdf = type == "hair"     ? parts.hair()
                        : context_.is_v3() ? bsdf_of_v3(type, parts)
                                           : bsdf_of_v4(type, parts);
    }
    if (material.bsdf == nullptr) {
        context_.report_unsupported(directive, "the material '" + type + "' in " + context_.version_name);
        return {parts.two_sided(parts.diffuse({0.5f})), nullptr};
    }
    // The name goes to the model whose parameters --set would want.
    const NodePtr& model = material.bsdf->type == "twosided" ? material.bsdf->children[0].node : material.bsdf;
    if (is_named && model->id.empty()) {
        model->id = directive.type();
        for (const NodePtr& part : descendants(*model)) {
            if (part->kind == "bsdf" && part->id.empty() && part->type != "twosided")
                part->id = model->id + "-" + part->type;
        }
    }
    material.bsdf = bumped(material.bsdf, parts);
    return material;
}

Material Materials::of(const Entity& material) {
    return context_.once(known_, material, [&] {
        const Material result = translate(*material.directive);
        context_.finish(*material.directive);
        return result;
    });
}

Material Materials::of_shape(const Entity& shape) {
    const Directive* selected = shape.state.named_material;
    const Entity* entity =
        selected != nullptr ? &context_.find("material", selected->type(), selected->where) : shape.state.material;
    const Directive grey{"Material", shape.directive->where, {}, {context_.is_v3() ? "matte" : "diffuse"}, {}};
    // In version 3, what the shape has not used itself overrides its material's parameters.
    const std::vector<Parameter>& own = shape.directive->parameters;
    if (context_.is_v3() && std::ranges::count(own, false, &Parameter::is_used) > 0) {
        Directive merged = entity != nullptr ? *entity->directive : grey;
        std::ranges::copy_if(own, std::back_inserter(merged.parameters),
                             [](const Parameter& parameter) { return !parameter.is_used; });
        for (const Parameter& parameter : own) parameter.is_used = true;
        const Material material = translate(merged);
        context_.finish(merged);
        return material;
    }
    if (entity != nullptr) return of(*entity);
    if (default_.bsdf == nullptr) default_ = translate(grey);
    return default_;
}

}  // namespace nacre::pbrt
