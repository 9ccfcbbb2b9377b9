#include "integrators/scene.h"

#include <map>
#include <set>

#include "bsdf/btdf/dielectric_settings.h"
#include "core/scene/coercion.h"
#include "core/texture/texture.h"

namespace nacre {

/// Builds a description's nodes, and joins the objects into a Scene.
class SceneAssembler {
public:
    SceneAssembler(Scene& scene, Builder& builder, const Scene::Options& options)
        : scene_(scene), builder_(builder), options_(options) {}

    void assemble(const Node& root) {
        for (const Property& property : root.properties) read_setting(property);
        const std::vector<NodePtr> sensors = root.children_of_kind(Camera::kind);
        if (sensors.empty()) throw InputError(root.where, "the scene has no <sensor>");
        scene_.camera_ = &builder_.build<Camera>(*sensors.front());
        // Unused nodes too, so that a mistake is reported wherever it is. Textures come before their users.
        builder_.build_all(descendants(root));

        std::vector<const Instance*> instances;
        for (const NodePtr& node : root.children_of_kind(Shape::kind)) {
            const SceneObject& object = builder_.build_object(*node);
            if (const auto* instance = dynamic_cast<const Instance*>(&object)) instances.push_back(instance);
            if (dynamic_cast<const Shape*>(&object) != nullptr) add_shape(*node);
        }
        contents_.world_items = static_cast<uint32_t>(contents_.items.size());
        for (const Instance* instance : instances)
            contents_.placements.push_back({instance, group_index(instance->group())});
        for (const NodePtr& node : root.children_of_kind(Light::kind)) add_light(*node);

        anticipate_indices();
        scene_.geometry_ = std::make_unique<Accelerator>(std::move(contents_), options_.bvh);
        scene_.lights_ = LightSet(std::move(sources_), scene_.geometry_->bounds());
        scene_.nesting_.emplace(std::move(volumes_), ambient_ior_, *scene_.geometry_, *scene_.camera_);
    }

private:
    void read_setting(const Property& property) {
        if (property.name != "ambient_ior") {
            throw InputError(property.where, "the scene has no parameter '" + property.name +
                                                 "', only 'ambient_ior'; is it outside its element?");
        }
        const Parameter index{.range = index_range, .named_numbers = named_indices()};
        ambient_ior_ = blame(property.where, "'ambient_ior'", [&] { return as_number(property.value, index); });
    }

    void anticipate_indices() const {
        std::set<std::pair<int, float>> fillings;
        for (const Nesting::Volume& volume : volumes_) {
            if (volume.priority && volume.index > 0) fillings.emplace(*volume.priority, volume.index);
        }
        std::set<std::pair<const Material*, std::optional<int>>> seen;
        for (size_t shape = 0; shape < volumes_.size(); ++shape) {
            const std::optional<int> priority = volumes_[shape].priority;
            const Material* material = scene_.bindings_[shape].material;
            if (!seen.emplace(material, priority).second) continue;
            const auto meet = [&](float index) {
                material->typical().anticipate({.outer_ior = priority ? index : 0, .ambient_ior = index});
            };
            meet(ambient_ior_);
            for (const auto& [rank, index] : fillings) {
                if (!priority || rank < *priority) meet(index);
            }
        }
    }

    Nesting::Volume volume_of(const Node& node, const Shape::Settings& settings, const Material& material) const {
        Nesting::Volume volume{.index = material.typical().inner_ior()};
        if (settings.has_priority) volume.priority = settings.priority;
        for (const Child& child : node.children) {
            if (child.node->kind != Medium::kind) continue;
            const Medium*& side = child.name == "interior" ? volume.interior : volume.exterior;
            if ((child.name != "interior" && child.name != "exterior") || side != nullptr) {
                throw InputError(child.where, "a shape takes one medium named interior, and one named exterior");
            }
            side = &builder_.build<Medium>(*child.node);
        }
        return volume;
    }

    void add_shape(const Node& node) {
        const auto& shape = builder_.build<Shape>(node);
        const Shape::Settings& settings = shape.settings();
        for (const NodePtr& part : descendants(node)) {
            if (part->kind != Texture::kind) continue;
            blame(node.where, node.label(), [&] { builder_.build<Texture>(*part).require_support(shape); });
        }

        const SurfaceEmission* emission =
            settings.emitter.empty() ? nullptr : &builder_.build<SurfaceEmission>(*settings.emitter[0]);
        const Node& bsdf = settings.bsdf.empty() ? *default_bsdf(emission != nullptr) : *settings.bsdf[0];
        const auto& material = builder_.build<Material>(bsdf);
        require_no_medium(material, bsdf);
        if (node.type == "sphere" && settings.flip_normals && (settings.has_priority || !settings.media.empty()) &&
            settings.to_world.mirrors())
            builder_.diagnostics().warn(
                node.where,
                "as in Mitsuba, a mirroring transform turns a sphere inside out; flip_normals turns it back");
        if (emission == nullptr && settings.casts_shadows != settings.visible_to_bounces)
            scene_.has_uneven_blockers_ = true;
        if (material.emits()) emission = &scene_.glowing_materials_.emplace_back(material, emission, ambient_ior_);
        volumes_.push_back(volume_of(node, settings, material));
        scene_.origins_.push_back({&node, &bsdf});
        if (has(material.typical().lobes(), Lobe::pass_through)) scene_.has_see_through_surfaces_ = true;
        scene_.bindings_.push_back({&material, emission, static_cast<uint32_t>(sources_.size())});

        Accelerator::Item item{&shape, shape.visibility(), material.detail()};
        if (emission != nullptr && shape.part_count() > 0) {
            item.detail = item.detail | emission->detail();
            item.visibility =
                item.visibility.keeping(RayKind::camera, !options_.hide_emitters || settings.emitter.empty());
            LightSet::Source& source = sources_.emplace_back();
            for (uint32_t part = 0; part < shape.part_count(); ++part) {
                source.push_back(&scene_.area_lights_.emplace_back(shape, part, *emission));
            }
        }
        contents_.items.push_back(item);
    }

    const NodePtr& default_bsdf(bool glows) {
        NodePtr& node = glows ? black_ : grey_;
        if (node == nullptr) {
            node = make_node("bsdf", "diffuse");
            if (glows) node->set("reflectance", 0.0, {});
        }
        return node;
    }

    uint32_t group_index(const Node& node) {
        const auto [known, is_new] = groups_.try_emplace(&node, static_cast<uint32_t>(contents_.groups.size()));
        if (!is_new) return known->second;
        const Nodes members = builder_.build<ShapeGroup>(node).members();
        contents_.groups.push_back(
            {static_cast<uint32_t>(contents_.items.size()), static_cast<uint32_t>(members.size())});
        for (const Node* member : members) {
            add_shape(*member);
            if (scene_.bindings_.back().emission != nullptr)
                throw InputError(member->where, "a shape in a shapegroup cannot be an emitter");
        }
        return known->second;
    }

    void add_light(const Node& node) {
        const auto* light = dynamic_cast<const Light*>(&builder_.build_object(node));
        // An area emitter up here lights nothing until a shape refers to it.
        if (light == nullptr && !node.id.empty()) return;
        if (light == nullptr) throw InputError(node.where, node.label() + " belongs inside a <shape>");
        if (const auto* environment = dynamic_cast<const Environment*>(light)) {
            const Visibility visibility = environment->visibility().keeping(RayKind::camera, !options_.hide_emitters);
            scene_.environments_.push_back({environment, visibility, static_cast<uint32_t>(sources_.size())});
        }
        sources_.push_back({light});
    }

    Scene& scene_;
    Builder& builder_;
    Scene::Options options_;
    Accelerator::Contents contents_;
    std::vector<LightSet::Source> sources_;
    std::vector<Nesting::Volume> volumes_;
    float ambient_ior_ = 1;
    std::map<const Node*, uint32_t> groups_;
    NodePtr grey_;
    NodePtr black_;
};

Scene::Scene(const SceneDescription& description, Builder& builder, const Options& options) {
    SceneAssembler(*this, builder, options).assemble(*description.root);
}

}  // namespace nacre
