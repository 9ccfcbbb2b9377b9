#include <fmt/format.h>

#include "core/math/scalar.h"
#include "core/text/words.h"
#include "io/course/obj_model.h"

namespace nacre {
namespace {

Vec3d vector_in(const Tag& tag, const Vec3d& missing) {
    return Vec3d{tag.number_in("x", missing.x), tag.number_in("y", missing.y), tag.number_in("z", missing.z)} *
           tag.number_in("value", 1);
}

Spectrum colour_in(const Tag& tag, Spectrum missing) {
    if (tag.name.empty()) return missing;
    const auto [red, green, blue] =
        Vec3(Vec3d{tag.number_in("r", 1), tag.number_in("g", 1), tag.number_in("b", 1)} * tag.number_in("value", 1));
    return {red, green, blue};
}

Transform transform_in(const Tag& tag) {
    Transform whole;
    for (const Tag& step : tag.children) {
        if (step.is("scale")) whole = scaling(vector_in(step, {1, 1, 1})) * whole;
        if (step.is("translate")) whole = translation(vector_in(step, {})) * whole;
        if (!step.is("rotate")) continue;
        if (vector_in(step, {}) == Vec3d{}) step.fail("it needs an axis, such as z=\"1\"");
        whole = rotation(normalize(vector_in(step, {})), step.number_in("angle", 0)) * whole;
    }
    return whole;
}

Draft bitmap(const std::string& filename, const SourcePosition& where) {
    return Draft("texture", "bitmap", where)
        .set("filename", filename)
        .set("raw", true)
        .set("filter_type", "bilinear_from_corners");
}

Paint paint_in(const Tag& tag, Spectrum missing) {
    const std::string name = tag.attribute("texture");
    if (name.empty()) return {colour_in(tag, missing)};
    Draft texture = bitmap(name, tag.where);
    if (lower_case(name) == "checkerboard")
        texture = Draft("texture", "checkerboard", tag.where)
                      .set("color0", colour_in(tag["color1"], 0))
                      .set("color1", colour_in(tag["color2"], 1));
    if (!is_invertible(transform_in(tag))) tag.fail("its transform flattens the texture");
    return Paint{0, texture.set("to_uv", transform_in(tag).inverse())}.remapped(colour_in(tag, missing));
}

/// A Blinn or Phong material, whose terms simply add.
struct Terms {
    Paint diffuse{0.5f};
    Paint specular{0.7f};
    double exponent = 20;
    Paint reflection;
    Paint refraction;
    double index = 1;
    bool is_phong = false;
    Spectrum absorption;
    double reflection_spread = 0;
    double refraction_spread = 0;
};

/// Lights are pi times as strong as the file says, and materials divided by it. Direct light is then the course's, and
/// a diffuse colour is an albedo for the bounces.
NodePtr bsdf_of(const Terms& terms, const std::string& name, const SourcePosition& where) {
    Draft shading("bsdf", "classicshading", where);
    shading.set("form", "modified")
        .set("highlight", terms.is_phong ? "phong" : "blinn")
        .set("exponent", terms.exponent);
    terms.diffuse.apply_to(shading, "ambient");
    terms.diffuse.remapped(inv_pi).apply_to(shading, "diffuse");
    terms.specular.remapped(inv_pi).apply_to(shading, "specular");
    if (terms.reflection.is_black() && terms.refraction.is_black()) return shading.named(name);

    Draft rays("bsdf", "classicspecular", where);
    rays.set("fresnel", "schlick")
        .set("eta", terms.index)
        .set("reflection_blur", 2 * terms.reflection_spread)
        .set("refraction_blur", 2 * terms.refraction_spread);
    terms.reflection.apply_to(rays, "reflectance");
    terms.refraction.apply_to(rays, "fresnel_tint");
    if (!terms.absorption.is_black())
        rays.hold(Draft("texture", "rayabsorption", where).set("sigma_a", terms.absorption), "back_tint");
    return Draft("bsdf", "composite", where).named(name).set("weights", "1,1").hold(shading).hold(rays);
}

NodePtr bsdf_of(const Mtl& mtl) {
    Terms terms{{mtl.diffuse}, {mtl.specular}, mtl.exponent};
    if (!mtl.diffuse_map.empty()) terms.diffuse = Paint{0, bitmap(mtl.diffuse_map, mtl.where)}.remapped(mtl.diffuse);
    if (mtl.illumination >= 3 && mtl.illumination <= 7) terms.reflection = {mtl.specular};
    if (mtl.illumination == 6 || mtl.illumination == 7) terms.refraction = {max(1 - mtl.transmission_filter, 0)};
    terms.index = mtl.index;
    return bsdf_of(terms, mtl.name, mtl.where);
}

NodePtr microfacet_bsdf(const Tag& tag) {
    Draft bsdf("bsdf", "principled", tag.where);
    paint_in(tag["color"], 0.5f).apply_to(bsdf, "base_color");
    bsdf.set("roughness", tag["roughness"].number_in("value", 0.5))
        .set("metallic", tag["metallic"].number_in("value", 0));
    bsdf.set("eta", std::max(tag["ior"].number_in("value", 1.5), 1.01))
        .set("spec_trans", colour_in(tag["transmittance"], 0).mean());
    return bsdf.named(tag.attribute("name"));
}

class UtahReader {
public:
    UtahReader(const Tag& root, Diagnostics& diagnostics)
        : contents_(root.require("scene")),
          camera_(root.require("camera")),
          diagnostics_(diagnostics),
          scene_{make_node("scene", "scene", root.where),
                 {std::filesystem::path(root.where.file).parent_path().string()}} {}

    SceneDescription read() {
        contents_.expect_only("object material light background environment", diagnostics_);
        camera_.expect_only("position target up fov width height focaldist dof", diagnostics_);
        // The file does not name its project. Ambient light is what the ones before path tracing use in its place.
        const std::vector<const Tag*> lights = contents_.all("light");
        const bool is_mask = lights.empty() && !contents_["material"];
        is_path_traced_ =
            !is_mask && std::ranges::none_of(lights, [](const Tag* light) { return type_of(*light) == "ambient"; });
        for (const Tag* material : contents_.all("material")) add_material(*material);
        for (const Tag* light : lights) add_light(*light);
        if (is_mask) ambient_ = 2;

        for (const Tag* object : contents_.all("object")) add_object(*object, {});
        if (const Paint sky = paint_in(contents_["environment"], 0); !sky.is_black()) {
            Draft emitter("emitter", "classicsky", contents_["environment"].where);
            sky.apply_to(emitter, "radiance");
            add(emitter);
        }
        add_view();
        return std::move(scene_);
    }

private:
    struct Finish {
        NodePtr bsdf;
        Paint emission;
    };

    static std::string type_of(const Tag& tag) { return lower_case(tag.attribute("type")); }
    void add(const NodePtr& node) const { scene_.root->children.push_back({"", node, node->where}); }

    void add_view() const {
        const SourcePosition& where = camera_ ? camera_.where : contents_.where;
        const Vec3d position = vector_in(camera_["position"], {});
        const double lens = camera_["dof"].number_in("value", 0);
        const bool is_encoded = is_path_traced_ || lower_case(camera_.attribute("gamma")) == "srgb";
        Draft sensor = sensor_for(
            {position, camera_["target"] ? vector_in(camera_["target"], {0, 0, -1}) - position : Vec3d{0, 0, -1},
             vector_in(camera_["up"], {0, 1, 0}), camera_["fov"].number_in("value", 40),
             camera_["width"].number_in("value", 200), camera_["height"].number_in("value", 150),
             is_path_traced_ || is_noisy_ || lens > 0 ? 64. : 1., is_encoded ? "srgb" : "clamp", 2 * lens,
             camera_["focaldist"].number_in("value", 1)},
            where);
        paint_in(contents_["background"], 0).apply_to(sensor, "background");
        add(sensor);

        // Five levels of recursion, the camera's ray and the shadow ray. These materials gain energy, so paths end too.
        Draft integrator("integrator", is_path_traced_ ? "mis" : "whitted", where);
        // Project 11 gathers one bounce of light, and its white walls would be washed out by more.
        const double one_bounce = contents_["light"] ? 3 : 2;
        integrator.set("max_depth", !is_path_traced_ ? 7 : is_after_project_11_ ? 9 : one_bounce);
        if (!is_path_traced_) integrator.set("ambient", ambient_).set("roulette_below", 1e-4);
        if (is_path_traced_ && !ambient_.is_black()) add(Draft("emitter", "constant", where).set("radiance", ambient_));
        add(integrator);
    }

    void add_material(const Tag& tag) {
        tag.expect_only(
            "diffuse specular glossiness reflection refraction absorption emission color roughness metallic ior "
            "transmittance",
            diagnostics_);
        const std::string type = type_of(tag);
        Finish finish{nullptr, paint_in(tag["emission"], 0)};
        if (type == "microfacet") {
            finish.bsdf = microfacet_bsdf(tag);
            is_path_traced_ = is_after_project_11_ = true;
            if (!colour_in(tag["absorption"], 0).is_black())
                diagnostics_.warn(tag["absorption"].where, "a microfacet material's <absorption> is ignored");
        } else if (type == "blinn" || type == "phong") {
            const Terms terms{paint_in(tag["diffuse"], 0.5f),
                              paint_in(tag["specular"], 0.7f),
                              tag["glossiness"].number_in("value", 20),
                              paint_in(tag["reflection"], 0),
                              paint_in(tag["refraction"], 0),
                              tag["refraction"].number_in("index", 1),
                              type == "phong",
                              colour_in(tag["absorption"], 0),
                              tag["reflection"].number_in("glossiness", 0),
                              tag["refraction"].number_in("glossiness", 0)};
            is_noisy_ = is_noisy_ || terms.reflection_spread + terms.refraction_spread > 0;
            if (!terms.reflection.is_black() || !terms.refraction.is_black()) is_after_project_11_ = true;
            finish.bsdf = bsdf_of(terms, tag.attribute("name"), tag.where);
        } else {
            tag.fail("its type must be blinn, phong or microfacet");
        }
        finishes_.emplace(tag.attribute("name"), finish);
    }

    void add_light(const Tag& tag) {
        const std::string type = type_of(tag);
        const Spectrum intensity = colour_in(tag["intensity"], 0);
        if (type == "ambient") {
            ambient_ += intensity;
        } else if (type == "direct") {
            add(Draft("emitter", "directional", tag.where)
                    .set("irradiance", intensity * pi)
                    .set("direction", vector_in(tag["direction"], {1, 1, 1})));
        } else if (type == "point") {
            double attenuation = tag["attenuation"].number_in("value", 0);
            if (!tag["attenuation"] && is_path_traced_ && intensity.largest() >= 10) {
                diagnostics_.warn(
                    tag.where,
                    "so strong a light is taken to fall off with distance; <attenuation value=\"0\"/> says otherwise");
                attenuation = 1;
            }
            const double radius = tag["size"].number_in("value", 0);
            is_noisy_ = is_noisy_ || radius > 0;
            const Spectrum strength = intensity * static_cast<float>(attenuation != 0 ? 1 / sqr(attenuation) : pi);
            if (attenuation != 0) is_after_project_11_ = true;
            add(Draft("emitter", "classicbulb", tag.where)
                    .set("intensity", strength)
                    .set("position", vector_in(tag["position"], {}))
                    .set("radius", radius)
                    .set("inverse_square", attenuation != 0));
        } else {
            tag.fail("its type must be ambient, direct or point");
        }
    }

    const Finish& finish_of(const Tag& object) {
        const std::string name = object.attribute("material");
        if (name.empty()) finishes_.emplace("", Finish{bsdf_of({}, "", object.where)});
        if (!finishes_.contains(name)) object.fail("no <material> is named '" + name + "'");
        return finishes_[name];
    }

    static Draft& finished(Draft& shape, const Finish& finish) {
        shape.hold(finish.bsdf);
        if (finish.emission.is_black()) return shape;
        Draft emitter("emitter", "area", shape->where);
        finish.emission.apply_to(emitter, "radiance");
        return shape.hold(emitter);
    }

    void add_obj(const Tag& object, const Transform& to_world) {
        const std::string name = object.attribute("name");
        if (!models_.contains(name)) {
            // Its MTL file matters only where the object names no material.
            Diagnostics quiet([](const std::string&) {});
            models_[name] = blame(object.where, "<object>", [&] {
                return ObjModel::read(name, scene_.folders[0],
                                      object.attribute("material").empty() ? diagnostics_ : quiet);
            });
        }
        const ObjModel& model = models_[name];
        const Finish& finish = finish_of(object);
        const auto part_of = [&](size_t part) {
            Draft shape = model.shape_of(part, object.where).set("flip_tex_coords", false).set("smoothing", "area");
            return finished(shape, object.attribute("material").empty() ? Finish{bsdf_of(model.parts[part])} : finish);
        };
        if (!finish.emission.is_black()) {
            for (size_t part = 0; part < model.parts.size(); ++part) add(part_of(part).set("to_world", to_world));
            return;
        }
        const auto [group, is_new] =
            groups_.try_emplace({name, object.attribute("material")}, "shape", "shapegroup", object.where);
        for (size_t part = 0; is_new && part < model.parts.size(); ++part) group->second.hold(part_of(part));
        add(Draft("shape", "instance", object.where).named(name).hold(group->second).set("to_world", to_world));
    }

    void add_object(const Tag& object, const Transform& outer) {
        object.expect_only("object scale rotate translate", diagnostics_);
        const Transform to_world = outer * transform_in(object);
        const std::string type = type_of(object);
        if (type == "obj") {
            add_obj(object, to_world);
        } else if (type == "sphere" || type == "plane") {
            Draft shape("shape", type == "plane" ? "rectangle" : type, object.where);
            add(finished(place(shape.named(object.attribute("name")), to_world), finish_of(object)));
        } else if (!type.empty()) {
            object.fail("its type must be sphere, plane or obj");
        }
        for (const Tag* child : object.all("object")) add_object(*child, to_world);
    }

    const Tag& contents_;
    const Tag& camera_;
    Diagnostics& diagnostics_;
    SceneDescription scene_;
    std::map<std::string, Finish> finishes_;
    std::map<std::string, ObjModel> models_;
    /// The key is a file and a material.
    std::map<std::pair<std::string, std::string>, Draft> groups_;
    Spectrum ambient_;
    bool is_path_traced_ = false;
    bool is_after_project_11_ = false;
    bool is_noisy_ = false;
};

}  // namespace

SceneDescription read_utah(const Tag& root, Diagnostics& diagnostics) { return UtahReader(root, diagnostics).read(); }

}  // namespace nacre
