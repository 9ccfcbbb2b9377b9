#include <fmt/format.h>

#include "core/scene/coercion.h"
#include "core/text/words.h"
#include "io/course/ini.h"
#include "io/course/obj_model.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

/// What an .ini file sets.
struct Job {
    double width = 512;
    double height = 512;
    double samples = 100;
    Draft integrator{"integrator", "mis", {}};
};

Vec3d vector_in(const Tag& tag, const Vec3d& missing = {}) {
    if (tag.name.empty()) return missing;
    for (const char* axis : {"x", "y", "z"}) {
        if (tag.attribute(axis).empty()) tag.fail("it needs x, y and z");
    }
    return {tag.number_in("x", 0), tag.number_in("y", 0), tag.number_in("z", 0)};
}

Transform matrix_in(const Tag& tag, Diagnostics& diagnostics) {
    if (tag.children.size() != 4) tag.fail("it needs four rows");
    std::array<double, 16> numbers{};
    for (size_t i = 0; i < numbers.size(); ++i) {
        const Tag& row = tag.children[i / 4];
        numbers[i] = row.number_in(std::string(1, static_cast<char>('a' + i % 4)),
                                   row.number_in(fmt::format("v{}", i % 4 + 1), 0));
    }
    // The course's code stores each row as a column. A translation in the last column shows that rows were meant.
    if (numbers[3] != 0 || numbers[7] != 0 || numbers[11] != 0) {
        diagnostics.warn(
            tag.where,
            "<matrix> is read by rows, since its last column is a translation; the course's code would transpose it");
    } else {
        for (size_t i = 0; i < numbers.size(); ++i) {
            if (i / 4 < i % 4) std::swap(numbers[i], numbers[i % 4 * 4 + i / 4]);
        }
    }
    return blame(tag.where, "<matrix>", [&] { return transform_from_rows(numbers); });
}

class BrownReader {
public:
    BrownReader(const Tag& root, MtlRules rules, Diagnostics& diagnostics)
        : root_(root),
          rules_(rules),
          diagnostics_(diagnostics),
          scene_{make_node("scene", "scene", root.where), {fs::path(root.where.file).parent_path().string()}} {}

    SceneDescription read(const Job& job) {
        for (const Tag& child : root_.children) {
            if (!child.is("object") && !child.is("cameradata") && !child.is("globaldata") && !child.is("lightdata"))
                child.fail("a scenefile cannot hold it");
            if (child.is("object")) objects_.emplace(child.attribute("name"), &child);
        }
        const Tag& camera = root_["cameradata"];
        camera.expect_only("pos look focus up heightangle aspectratio aperture focallength", diagnostics_);
        if (camera["heightangle"] && camera["heightangle"].attribute("v").empty())
            camera["heightangle"].fail("it needs the attribute v");
        if (camera["look"] && camera["focus"]) camera.fail("give either <look> or <focus>, not both");
        const Vec3d position = vector_in(camera["pos"], {5, 5, 5});
        const Vec3d forward =
            camera["focus"] ? vector_in(camera["focus"]) - position : vector_in(camera["look"], {-1, -1, -1});
        // The curve is a fit to the course's images.
        add(sensor_for({position, forward, vector_in(camera["up"], {0, 1, 0}), camera["heightangle"].number_in("v", 45),
                        job.width, job.height, job.samples, "reinhard:key=0:burn=0:exposure=-0.5:gamma=2"},
                       camera ? camera.where : root_.where));
        add(job.integrator);
        measure(named("root", root_), 0);
        add_tree(named("root", root_), {});
        return std::move(scene_);
    }

private:
    void add(const NodePtr& node) const { scene_.root->children.push_back({"", node, node->where}); }

    const Tag& named(const std::string& name, const Tag& asker) const {
        const auto found = objects_.find(name);
        if (found == objects_.end()) asker.fail("no <object> at the top is named '" + name + "'");
        return *found->second;
    }

    /// Null for what is neither a tree nor the use of one.
    const Tag* tree_of(const Tag& object) const {
        const std::string type = lower_case(object.attribute("type"));
        return type == "tree" ? &object : type == "master" ? &named(object.attribute("name"), object) : nullptr;
    }

    struct Extent {
        int objects = 1;
        int height = 1;
    };

    /// Of a tree as it would be unfolded. One that holds itself, or doubles at each level, is refused before that work.
    Extent measure(const Tag& tree, int depth) {
        constexpr int deepest = 200;
        if (const auto known = extents_.find(&tree); known != extents_.end()) return known->second;
        Extent extent;
        for (const Tag& block : tree.children) {
            for (const Tag* object : block.all("object")) {
                const Extent inner =
                    tree_of(*object) != nullptr && depth < deepest ? measure(*tree_of(*object), depth + 1) : Extent{};
                extent = {extent.objects + inner.objects, std::max(extent.height, inner.height + 1)};
                if (depth + extent.height > deepest + 1)
                    tree.fail(fmt::format("it holds itself, or trees over {} deep", deepest));
                if (extent.objects > 2'000'000) tree.fail("it unfolds to over two million objects");
            }
        }
        return extents_[&tree] = extent;
    }

    void add_tree(const Tag& tree, const Transform& outer) {
        for (const Tag& block : tree.children) {
            if (!block.is("transblock")) block.fail("a tree holds only <transblock>");
            Transform to_world = outer;
            for (const Tag& step : block.children) {
                if (!step.is("object")) to_world = to_world * transform_of(step);
            }
            for (const Tag* object : block.all("object")) add_object(*object, to_world);
        }
    }

    Transform transform_of(const Tag& step) const {
        if (step.is("translate")) return translation(vector_in(step));
        if (step.is("scale")) return scaling(vector_in(step));
        if (step.is("matrix")) return matrix_in(step, diagnostics_);
        if (!step.is("rotate")) step.fail("a transblock holds only translate, scale, rotate, matrix and object");
        return rotation(normalize_or(vector_in(step), {0, 0, 1}),
                        vector_in(step) == Vec3d{} ? 0 : step.number_in("angle", 0));
    }

    void add_object(const Tag& object, const Transform& to_world) {
        if (const Tag* tree = tree_of(object)) return add_tree(*tree, to_world);
        if (lower_case(object.attribute("type")) != "primitive")
            object.fail("its type must be tree, master or primitive");
        if (lower_case(object.attribute("name")) != "mesh")
            return diagnostics_.warn(
                object.where, "the primitive '" + object.attribute("name") + "' is skipped, as the course skips it");

        const std::string filename = object.attribute("filename") + object.attribute("meshfile");
        if (!models_.contains(filename))
            models_[filename] = blame(object.where, "<object>",
                                      [&] { return ObjModel::read(filename, scene_.folders[0], diagnostics_); });
        const ObjModel& model = models_[filename];
        for (size_t part = 0; part < model.parts.size(); ++part) {
            Draft shape = model.shape_of(part, object.where);
            apply_mtl(shape, model.parts[part], rules_);
            add(place(shape, to_world));
        }
    }

    const Tag& root_;
    MtlRules rules_;
    Diagnostics& diagnostics_;
    SceneDescription scene_;
    std::map<std::string, ObjModel> models_;
    std::map<std::string, const Tag*> objects_;
    std::map<const Tag*, Extent> extents_;
};

fs::path find_scene(const Tag& key, const fs::path& ini) {
    std::string name = key.text;
    std::ranges::replace(name, '\\', '/');
    std::error_code ignored;
    if (fs::is_regular_file(name, ignored)) return name;
    for (fs::path place = fs::absolute(ini).lexically_normal(); place != place.root_path();) {
        place = place.parent_path();
        if (fs::is_regular_file(place / name, ignored)) return place / name;
    }
    key.fail("'" + key.text + "' is not in the current folder, nor in this file's or any above it");
}

}  // namespace

SceneDescription read_brown(const Tag& root, MtlRules rules, Diagnostics& diagnostics) {
    return BrownReader(root, rules, diagnostics).read({});
}

SceneDescription read_brown_job(const fs::path& path, MtlRules rules, Diagnostics& diagnostics) {
    const Tag keys = read_ini(path);
    keys.expect_only(
        "scene output imageWidth imageHeight samplesPerPixel pathContinuationProb directLightingOnly "
        "numDirectLightingSamples",
        diagnostics);
    Job job{keys["imageWidth"].number(512),
            keys["imageHeight"].number(512),
            keys["samplesPerPixel"].number(100),
            {"integrator", "mis", keys.where}};
    const double chance = keys["pathContinuationProb"].number(1);
    const Tag& direct = keys["directLightingOnly"];
    if (chance == 0 || (direct && blame(direct.where, direct.name, [&] { return parse_boolean(direct.text); }))) {
        job.integrator.set("lighting", "direct");
    } else if (chance != 1) {
        job.integrator.set("roulette", to_text(chance));
    }
    job.integrator.set("light_samples", std::max(keys["numDirectLightingSamples"].number(1), 1.));

    SceneDescription scene =
        BrownReader(Tag::from_xml(find_scene(keys.require("scene"), path)), rules, diagnostics).read(job);
    if (keys["output"]) scene.images = {{keys["output"].text}};
    return scene;
}

}  // namespace nacre
