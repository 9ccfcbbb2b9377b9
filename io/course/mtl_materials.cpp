// What an MTL file's material becomes. docs/courses.md has the rules.
#include "io/course/mtl_materials.h"

#include <fmt/format.h>

#include "io/image/image_files.h"

namespace nacre {
namespace {

bool traces_rays(const Mtl& mtl, MtlRules rules) {
    return mtl.illumination >= 3 && mtl.illumination <= 8 && !rules.all_diffuse;
}

bool is_glass(const Mtl& mtl, MtlRules rules) {
    const bool is_clear = !rules.as_exported || mtl.illumination == 6 || mtl.illumination == 7 || mtl.opacity < 1;
    return traces_rays(mtl, rules) && mtl.index != 1 && is_clear && mtl.emission.is_black();
}

Draft glass_of(const Mtl& mtl) {
    return Draft("bsdf", "dielectric", mtl.where).set("int_ior", mtl.index).set("ext_ior", 1.);
}

Draft bitmap_of(const Mtl::Map& map) {
    // An OBJ's v is flipped as it is read.
    const auto [across, up] = map.scale;
    Draft bitmap("texture", "bitmap", map.where);
    bitmap.set("filename", map.file)
        .set("to_uv", translation({map.offset.x, 1 - up - map.offset.y, 0}) * scaling({across, up, 1}));
    return map.is_clamped ? bitmap.set("wrap_mode", "clamp") : bitmap;
}

/// `texture` replaces the diffuse colour, unless it is null.
NodePtr opaque_bsdf(const Mtl& mtl, MtlRules rules, const NodePtr& texture) {
    rules.all_diffuse = rules.all_diffuse || !mtl.emission.is_black();
    const Spectrum specular = min(mtl.specular, 1);
    const bool has_colour = mtl.diffuse.largest() > 0.1f || texture != nullptr;
    if (traces_rays(mtl, rules) && !(rules.as_exported && (has_colour || specular.is_black())))
        return Draft("bsdf", "mirror", mtl.where).set("reflectance", specular.is_black() ? 1 : specular);

    // The course's milestone shows a mirror or glass in the colour of its Ks.
    const bool is_dulled = rules.all_diffuse && !rules.as_exported && traces_rays(mtl, {}) && mtl.emission.is_black();
    const Paint paint{is_dulled ? specular : min(mtl.diffuse, 1), texture};
    Draft diffuse("bsdf", "diffuse", mtl.where);
    paint.apply_to(diffuse, "reflectance");
    if (specular.is_black() || rules.all_diffuse) return diffuse;

    const Draft glossy = Draft("bsdf", "phong", mtl.where).set("reflectance", specular).set("exponent", mtl.exponent);
    if (!rules.glossy_diffuse) return glossy;
    // The two together may not reflect more than all.
    const std::string weight = to_text(1 / std::max((paint.colour + specular).largest(), 1.f));
    return Draft("bsdf", "composite", mtl.where).set("weights", weight + "," + weight).hold(diffuse).hold(glossy);
}

/// Some programs write Tr 1 or d 0 for what is opaque, and nobody exports what cannot be seen.
bool is_dissolved(const Mtl& mtl) { return mtl.opacity > 0 && mtl.opacity < 1; }

class WholeMaterial {
public:
    WholeMaterial(const Mtl& mtl, MtlRules rules, std::string folder, Diagnostics& diagnostics)
        : mtl_(mtl), rules_(rules), folder_(std::move(folder)), diagnostics_(diagnostics) {
        if (mtl.illumination < 2) mtl_.specular = 0;
        mtl_.emission = whole_emission(mtl);
    }

    void apply(Draft& shape, const NodePtr& vertex_colours) {
        shape.hold(emitter());
        const NodePtr bsdf = masked(scatterer(base_colour(vertex_colours)));
        bsdf->id = mtl_.name;
        shape.hold(bsdf);
        for (const auto& [key, map] : mtl_.maps) {
            if (key != "map_ka") diagnostics_.warn(map.where, fmt::format("'{}' is left out", key));
        }
    }

private:
    NodePtr emitter() {
        if (mtl_.emission.is_black()) return nullptr;
        const auto map = take("map_ke");
        if (!map && !mtl_.has_emission) return nullptr;
        Draft area("emitter", "area", mtl_.where);
        tinted(map ? NodePtr(bitmap_of(*map)) : nullptr, mtl_.emission).apply_to(area, "radiance");
        return area;
    }

    bool is_principled() const {
        return !rules_.all_diffuse && (mtl_.principled.contains("pr") || mtl_.principled.contains("pm") ||
                                       mtl_.maps.contains("map_pr") || mtl_.maps.contains("map_pm"));
    }

    /// Blender writes an illum of 9 for what is see-through, and glass is that with a whole gloss and no colour.
    bool is_blender_glass() const {
        return mtl_.illumination == 9 && mtl_.opacity < 1 && mtl_.index != 1 && mtl_.exponent >= 900 &&
               mtl_.diffuse.smallest() >= 0.75f && !rules_.all_diffuse;
    }

    NodePtr scatterer(const Paint& colour) {
        if (!is_principled() && (is_glass(mtl_, rules_) || is_blender_glass())) {
            // The glass itself is what lets the light through.
            mtl_.opacity = 1;
            return tilted(glass_of(mtl_));
        }
        const NodePtr front = is_principled() ? NodePtr(principled(colour)) : opaque_bsdf(mtl_, rules_, colour.texture);
        if (front->find("spec_trans") != nullptr) return tilted(front);
        return Draft("bsdf", "twosided", mtl_.where).hold(tilted(front));
    }

    NodePtr masked(const NodePtr& bsdf) {
        const auto map = take("map_d");
        if (!map && !is_dissolved(mtl_)) return bsdf;
        Draft mask("bsdf", "mask", mtl_.where);
        tinted(map ? number_map(*map) : nullptr, is_dissolved(mtl_) ? mtl_.opacity : 1).apply_to(mask, "opacity");
        return mask.hold(bsdf);
    }

    /// A map is taken once, and those that are left in the end get a warning.
    std::optional<Mtl::Map> take(const std::string& key) {
        const auto entry = mtl_.maps.extract(key);
        if (!entry) return std::nullopt;
        Mtl::Map map = entry.mapped();
        // Reading the model has warned of a missing colour.
        if (key == "map_kd") return mtl_.diffuse_map.empty() ? std::nullopt : std::optional(map);
        try {
            // A cut-out is the alpha of its image, or else its brightness.
            const bool wants_alpha = map.channel == "m" || (map.channel.empty() && key == "map_d");
            if (has_alpha(folder_ / map.file) && wants_alpha) map.channel = "a";
            return map;
        } catch (const InputError& error) {
            diagnostics_.warn(map.where, fmt::format("'{}' is left out: {}", key, error.what()));
            return std::nullopt;
        }
    }

    static Paint tinted(const NodePtr& texture, Spectrum tint) { return Paint{1, texture}.remapped(tint); }

    static NodePtr number_map(const Mtl::Map& map) {
        Draft bitmap = bitmap_of(map).set("raw", true);
        const bool names_channel = map.channel.size() == 1 && map.channel.find_first_of("rgba") == 0;
        return names_channel ? bitmap.set("channel", map.channel) : bitmap;
    }

    Paint base_colour(const NodePtr& vertex_colours) {
        const auto map = take("map_kd");
        // A grey Kd beside colours at the vertices is an exporter's default.
        const bool is_grey = mtl_.diffuse == mtl_.diffuse[0];
        if (!map && vertex_colours != nullptr) return tinted(vertex_colours, is_grey ? 1 : min(mtl_.diffuse, 1));
        if (!map) return {min(mtl_.diffuse, 1)};
        if (!mtl_.has_diffuse) return {1, bitmap_of(*map)};
        if (!mtl_.diffuse.is_black()) return tinted(bitmap_of(*map), min(mtl_.diffuse, 1));
        diagnostics_.warn(map->where, "a Kd of 0 would make its map_Kd black, so the map is shown as it is");
        return {1, bitmap_of(*map)};
    }

    Draft principled(const Paint& colour) {
        Draft bsdf("bsdf", "principled", mtl_.where);
        colour.apply_to(bsdf, "base_color");
        for (const auto& [key, parameter] : {std::pair("pr", "roughness"),
                                             {"pm", "metallic"},
                                             {"ps", "sheen"},
                                             {"pc", "clearcoat"},
                                             {"aniso", "anisotropic"}}) {
            if (const auto map = take(std::string("map_") + key)) {
                bsdf.hold(number_map(*map), parameter);
            } else if (mtl_.principled.contains(key)) {
                bsdf.set(parameter, mtl_.principled[key]);
            }
        }
        if (mtl_.principled.contains("pcr")) bsdf.set("clearcoat_gloss", 1 - mtl_.principled["pcr"]);
        // To Blender, which always writes anisor with it, Tf is the share that is glass. Others write 1 for what is
        // opaque.
        if (!mtl_.transmission_filter.is_black() && !mtl_.principled.contains("anisor") && mtl_.illumination < 4)
            diagnostics_.warn(mtl_.where,
                              "a Tf beside Pr or Pm makes glass only with an anisor, or an illum of 4 or more");
        else if (!mtl_.transmission_filter.is_black())
            bsdf.set("spec_trans", std::min(mtl_.transmission_filter.mean(), 1.f));
        return mtl_.index != 1 ? bsdf.set("eta", std::clamp(mtl_.index, 0.1f, 10.f)) : bsdf;
    }

    /// Blender writes a normal map as map_Bump, where other programs put heights in units that they do not state.
    NodePtr tilted(const NodePtr& bsdf) {
        for (const std::string key : {"norm", "map_bump", "bump"}) {
            const auto map = take(key);
            if (!map) continue;
            if (key != "norm" && !looks_like_normals(folder_ / map->file)) {
                diagnostics_.warn(map->where,
                                  fmt::format("a '{}' of heights has no known scale, and is left out", key));
                continue;
            }
            const Spectrum scale(map->strength, map->strength, 1);
            Draft normal_map("bsdf", "normalmap", map->where);
            Paint{0, bitmap_of(*map).set("raw", true)}
                .remapped(scale, (1 - scale) / 2)
                .apply_to(normal_map, "normalmap");
            return normal_map.hold(bsdf);
        }
        return bsdf;
    }

    /// Normals in tangent space are (0.5, 0.5, 1) on the whole, and heights are grey.
    static bool looks_like_normals(const std::filesystem::path& file) {
        Spectrum sum;
        const Picture picture = decode(read_image(file));
        for (size_t i = 0; i < picture.pixels.size(); i += picture.pixels.size() / 4099 + 1) sum += picture.pixels[i];
        return sum[2] > 1.2f * std::max(sum[0], sum[1]);
    }

    Mtl mtl_;
    MtlRules rules_;
    std::filesystem::path folder_;
    Diagnostics& diagnostics_;
};

}  // namespace

void apply_mtl(Draft& shape, const Mtl& mtl, MtlRules rules) {
    if (!mtl.emission.is_black()) shape.hold(Draft("emitter", "area", mtl.where).set("radiance", mtl.emission));
    if (is_glass(mtl, rules)) {
        shape.hold(glass_of(mtl).named(mtl.name));
        return;
    }
    const NodePtr texture = mtl.diffuse_map.empty()
                                ? nullptr
                                : NodePtr(bitmap_of({mtl.diffuse_map, mtl.where, mtl.map_scale, mtl.map_offset}));
    Draft bsdf = Draft("bsdf", "twosided", mtl.where).hold(opaque_bsdf(mtl, rules, texture));
    if (rules.as_exported && is_dissolved(mtl))
        bsdf = Draft("bsdf", "mask", mtl.where).set("opacity", mtl.opacity).hold(bsdf);
    shape.hold(bsdf.named(mtl.name));
}

void apply_whole_mtl(Draft& shape, const Mtl& mtl, MtlRules rules, const NodePtr& vertex_colours,
                     const std::string& folder, Diagnostics& diagnostics) {
    WholeMaterial(mtl, rules, folder, diagnostics).apply(shape, vertex_colours);
}

}  // namespace nacre
