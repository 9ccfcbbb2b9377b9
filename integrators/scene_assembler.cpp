#include <map>
#include <set>

#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/subsurface/subsurface.h"
#include "core/colour/curves.h"
#include "core/geometry/curves.h"
#include "core/scene/coercion.h"
#include "core/scene/unsupported.h"
#include "core/texture/texture.h"
#include "integrators/lamp_spectra.h"
#include "integrators/scene.h"
#include "integrators/shape_layout.h"

namespace nacre {

/// Builds a description's nodes, and joins the objects into a Scene.
class SceneAssembler {
public:
    SceneAssembler(Scene& scene, Builder& builder, const Scene::Options& options)
        : scene_(scene), builder_(builder), options_(options) {}

    void assemble(const Node& root) {
        for (const Property& property : root.properties) read_setting(property);
        builder_.set_spectral(is_spectral_);
        const std::vector<NodePtr> sensors = root.children_of_kind(Camera::kind);
        if (sensors.empty()) throw InputError(root.where, "the scene has no <sensor>");
        scene_.camera_ = &builder_.build<Camera>(*sensors.front());
        builder_.set_pixel_cone(filtering::PixelCone(*scene_.camera_));
        // Unused nodes too, so that a mistake is reported wherever it is. Textures come before their users.
        builder_.build_all(descendants(root));

        for (const NodePtr& node : sensors.front()->children_of_kind(Medium::kind))
            use(builder_.build<Medium>(*node), *node);
        scene_.camera_motion_ = rigid(*sensors.front(), motion_of(*sensors.front()));

        const ShapeLayout layout(root, builder_);
        for (const ShapeLayout::Member& member : layout.world()) add_shape(member);
        contents_.world_items = static_cast<uint32_t>(contents_.items.size());
        for (const ShapeLayout::Placed& placed : layout.placed()) place(placed);
        for (const NodePtr& node : root.children_of_kind(Light::kind)) add_light(*node);

        if (sensors.front()->type == "irradiancemeter") warn_of_unseen_lights();
        anticipate_indices();
        const std::shared_ptr<const Accelerator>& earlier = options_.earlier_geometry;
        if (earlier && earlier->serves(contents_, options_.bvh)) {
            scene_.geometry_ = earlier;
        } else {
            scene_.geometry_ = std::make_shared<const Accelerator>(std::move(contents_), options_.bvh);
        }
        warn_of_touching_volumes();
        find_bounds();
        builder_.set_scene_bounds(scene_.bounds_);
        scene_.lights_ = LightSet(std::move(sources_), scene_.geometry_->bounds());

        if (is_spectral_) prepare_wavelengths(root);
        scene_.nesting_.emplace(std::move(volumes_), ambient_ior_, *scene_.geometry_, *scene_.camera_);
        scene_.layers_ = compositing::SceneLayers(scene_, source_nodes_, placement_nodes_);
    }

private:
    void read_setting(const Property& property) {
        if (is_inert_parameter("scene", property.name)) return;
        if (property.name == "spectral") {
            is_spectral_ = blame(property.where, "'spectral'", [&] { return as_boolean(property.value); });
            return;
        }
        if (property.name != "ambient_ior") {
            return builder_.diagnostics().report_unknown(
                property.where, "the scene has no parameter '" + property.name +
                                    "', only 'ambient_ior' and 'spectral'; is it outside its element?");
        }
        const Parameter index{.range = index_range, .named_numbers = named_indices()};
        ambient_ior_ = blame(property.where, "'ambient_ior'", [&] { return as_number(property.value, index); });
    }

    void prepare_wavelengths(const Node& root) {
        for (const NodePtr& node : descendants(root)) {
            const auto* material = dynamic_cast<const Material*>(&builder_.build_object(*node));
            if (material == nullptr || material->follows_wavelengths()) continue;
            builder_.diagnostics().warn(
                node->where, node->label() + " has RGB in its code, so its values are lifted to smooth spectra");
        }
        spectral::LampSpectra spectra(builder_);
        for (uint32_t source = 0; source < source_nodes_.size(); ++source)
            spectra.add(*source_nodes_[source], scene_.lights_.share_of_power(source));
        for (const auto& [medium, node] : scene_.media_) {
            if (!medium->follows_wavelengths()) throw InputError(node->where, node->label() + " works only in RGB");
            if (medium->emits()) spectra.add(*node, 0);
        }
        const spectral::Bands& bands = scene_.camera_->film().bands();
        scene_.wavelength_sampler_ = &builder_.keep<spectral::WavelengthSampler>(spectra.lamps(), bands.shortest,
                                                                                 bands.count > 0 ? bands.longest : 0);

        // Where solids overlap, each is given the index of the one that it lies in, and so is a stack of layers.
        if (dispersions_.empty()) return;
        for (uint32_t shape = 0; shape < volumes_.size(); ++shape) {
            const Lobe lobes = scene_.material_of(shape).typical().lobes();
            if (volumes_[shape].priority || volumes_[shape].index > 0 || has(lobes, Lobe::stochastic))
                scene_.bindings_[shape].disperses = true;
        }
    }

    const spectral::Curve* dispersion_of(const Material& material) {
        const auto [known, is_new] = dispersions_.try_emplace(&material);
        const auto index = [&](double nanometres) {
            Arena arena(1024);
            return material.typical_at(spectral::Wavelengths::single(static_cast<float>(nanometres)), arena)
                .inner_ior();
        };
        if (is_new) known->second = &builder_.keep<spectral::Curve>(spectral::curve_of(spectral::tabulate(index)));
        return known->second;
    }

    /// Null for what has no keyframes.
    const Motion* motion_of(const Node& node) {
        auto motion = Motion::of(node, scene_.camera_->shutter(), builder_);
        return motion ? &scene_.motions_.emplace_back(std::move(*motion)) : nullptr;
    }

    static const Motion* rigid(const Node& node, const Motion* motion) {
        if (motion != nullptr && !motion->is_rigid())
            throw InputError(node.where, "the keyframes of a light or a sensor may move and turn it, but not scale it");
        return motion;
    }

    void place(const ShapeLayout::Placed& placed) {
        const Motion* motion = motion_of(*placed.mover);
        placement_nodes_.push_back(placed.mover);
        if (placed.group != nullptr) {
            contents_.placements.emplace_back(group_index(*placed.group), placed.to_world, motion);
            return;
        }
        contents_.placements.emplace_back(static_cast<uint32_t>(contents_.groups.size()), Transform{}, motion);
        contents_.groups.push_back({static_cast<uint32_t>(contents_.items.size()), 1});
        const size_t source = sources_.size();
        add_shape(placed.single);
        if (sources_.size() > source) sources_[source].motion = rigid(*placed.mover, motion);
    }

    /// A ray crosses only one of two faces that coincide, so it would enter one volume without leaving the other.
    void warn_of_touching_volumes() const {
        const auto holds_rays = [&](uint32_t shape) {
            return volumes_[shape].index > 0 || volumes_[shape].interior != nullptr;
        };
        for (const auto& [one, other] : scene_.geometry_->face_to_face()) {
            if (!holds_rays(one) || !holds_rays(other)) continue;
            builder_.diagnostics().warn(scene_.origins_[other].shape->where,
                                        "this dielectric or medium touches another face to face, where light will "
                                        "cross only one of the two; overlap them a little, and give each a priority");
            return;
        }
    }

    void warn_of_unseen_lights() const {
        for (size_t source = 0; source < sources_.size(); ++source) {
            if (!sources_[source].parts[0]->is_delta() && !source_nodes_[source]->type.starts_with("sun")) continue;
            builder_.diagnostics().warn(source_nodes_[source]->where,
                                        "as in Mitsuba, an irradiancemeter finds direct light only by chance: never "
                                        "that of a point or a direction, and a sun's once in 100,000 samples");
        }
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

    void find_bounds() {
        scene_.bounds_ = scene_.geometry_->bounds();
        for (const auto& [medium, node] : scene_.media_) {
            if (medium->bounds().empty()) continue;
            scene_.bounds_.extend(medium->bounds().lower);
            scene_.bounds_.extend(medium->bounds().upper);
        }
    }

    const Medium* use(const Medium& medium, const Node& node) {
        if (used_media_.insert(&medium).second) scene_.media_.push_back({&medium, &node});
        return &medium;
    }

    /// A subsurface material brings its own interior, also from inside a bump map or another wrapper.
    void fill_from_material(Nesting::Volume& volume, const Node& shape, const Node& bsdf) {
        const auto [known, is_new] = subsurfaces_.try_emplace(&bsdf);
        if (is_new) known->second = media::Subsurface::nodes_in(bsdf, builder_);
        if (known->second.empty()) return;
        if (known->second.size() > 1 || volume.interior != nullptr)
            throw InputError(shape.where, "a shape has one interior: give it one bsdf 'subsurface', or one medium");
        const auto& subsurface = builder_.build<media::Subsurface>(*known->second[0]);
        volume.interior = use(subsurface.typical_medium(), *known->second[0]);
        volume.keeps_surroundings = volume.exterior == nullptr;
        if (subsurface.is_textured())
            scene_.textured_subsurfaces_[static_cast<uint32_t>(volumes_.size())] = &subsurface;
    }

    void warn_of_lost_interior(const Node& node, const Shape& shape, const Medium& medium) const {
        if (shape.settings().bsdf.empty() && shape.settings().emitter.empty()) {
            builder_.diagnostics().warn(
                node.where, "this shape has no bsdf, so it is grey and hides its medium; a bsdf 'null' is invisible");
        }
        if (shape.part_count() == 0 || !medium.scatters()) return;
        // Rays leave a surface by about a millionth of its distance from the origin.
        const Bounds box = shape.bounds(0);
        if (medium.sigma_t().largest() * max_component(max(abs(box.lower), abs(box.upper))) > 2e6f) {
            builder_.diagnostics().warn(
                node.where,
                "its medium's mean free path is below the precision of its coordinates, so it will be too dark");
        }
    }

    Nesting::Volume volume_of(const Node& node, const Shape::Settings& settings, const Material& material) {
        Nesting::Volume volume{.index = material.typical().inner_ior()};
        if (settings.has_priority) volume.priority = settings.priority;
        if (settings.has_priority && volume.index > 0 && material.disperses())
            volume.dispersion = dispersion_of(material);
        for (const Child& child : node.children) {
            if (child.node->kind != Medium::kind) continue;
            const Medium*& side = child.name == "interior" ? volume.interior : volume.exterior;
            if ((child.name != "interior" && child.name != "exterior") || side != nullptr) {
                throw InputError(child.where, "a shape takes one medium named interior, and one named exterior");
            }
            side = use(builder_.build<Medium>(*child.node), *child.node);
        }
        return volume;
    }

    void add_shape(const ShapeLayout::Member& member) {
        const Node& node = *member.node;
        const Shape& shape = *member.shape;
        const Shape::Settings& settings = shape.settings();
        for (const NodePtr& part : descendants(node)) {
            if (part->kind != Texture::kind) continue;
            blame(node.where, node.label(), [&] { builder_.build<Texture>(*part).require_support(shape); });
        }

        // A shape that was adopted from an earlier scene still lists that one's nodes in its settings.
        const std::vector<NodePtr> emitters = node.children_of_kind(SurfaceEmission::kind);
        const std::vector<NodePtr> bsdfs = node.children_of_kind(Material::kind);
        const SurfaceEmission* emission = emitters.empty() ? nullptr : &builder_.build<SurfaceEmission>(*emitters[0]);
        const Node& bsdf = bsdfs.empty() ? *default_bsdf(emission != nullptr) : *bsdfs[0];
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
        if (dynamic_cast<const Curves*>(&shape) != nullptr) {
            if (emission != nullptr) throw InputError(node.where, "a curve cannot glow");
            if (material.typical().inner_ior() > 0)
                builder_.diagnostics().warn(node.where,
                                            "rays never leave a curve by its far wall, so glass is wrong on it");
        }
        Nesting::Volume volume = volume_of(node, settings, material);
        fill_from_material(volume, node, bsdf);
        if (volume.interior != nullptr) warn_of_lost_interior(node, shape, *volume.interior);
        volumes_.push_back(volume);
        scene_.origins_.push_back({&node, &bsdf});
        if (has(material.typical().lobes(), Lobe::pass_through)) scene_.has_see_through_surfaces_ = true;
        const bool is_crossable = settings.has_priority || has(material.typical().lobes(), Lobe::pass_through);
        const bool shows_far_side =
            emission != nullptr && emission->is_two_sided() && is_crossable && shape.samples_near_side();
        scene_.bindings_.push_back(
            {&material, emission, static_cast<uint32_t>(sources_.size()), shows_far_side, material.disperses()});

        Accelerator::Item item{&shape, shape.visibility(), material.detail(), is_crossable};
        if (has(material.typical().lobes(), Lobe::transmission)) item.precedence = Accelerator::Precedence::transmits;
        if (emission != nullptr && shape.part_count() > 0) {
            item.precedence = Accelerator::Precedence::glows;
            item.detail = item.detail | emission->detail();
            item.visibility =
                item.visibility.keeping(RayKind::camera, !options_.hide_emitters || settings.emitter.empty());
            LightSet::Source& source = sources_.emplace_back();
            source_nodes_.push_back(&node);
            for (uint32_t part = 0; part < shape.part_count(); ++part) {
                source.parts.push_back(&scene_.area_lights_.emplace_back(shape, part, *emission, shows_far_side));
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

    uint32_t group_index(const std::vector<ShapeLayout::Member>& members) {
        const auto [known, is_new] = groups_.try_emplace(&members, static_cast<uint32_t>(contents_.groups.size()));
        if (!is_new) return known->second;

        contents_.groups.push_back(
            {static_cast<uint32_t>(contents_.items.size()), static_cast<uint32_t>(members.size())});
        for (const ShapeLayout::Member& member : members) add_shape(member);
        const std::span<Nesting::Volume> own = std::span(volumes_).last(members.size());
        for (Nesting::Volume& volume : own) {
            volume.is_exterior_instanced =
                volume.exterior != nullptr && std::ranges::count(own, volume.exterior, &Nesting::Volume::interior) > 0;
        }
        return known->second;
    }

    void add_light(const Node& node) {
        const auto* light = dynamic_cast<const Light*>(&builder_.build_object(node));
        // An area emitter up here lights nothing until a shape refers to it.
        if (light == nullptr && !node.id.empty()) return;
        if (light == nullptr) throw InputError(node.where, node.label() + " belongs inside a <shape>");
        if (const auto* environment = dynamic_cast<const Environment*>(light)) {
            const bool is_hidden = options_.hide_emitters || scene_.camera_->film().request().hides_sky;
            const Visibility visibility = environment->visibility().keeping(RayKind::camera, !is_hidden);
            scene_.environments_.push_back({environment, visibility, static_cast<uint32_t>(sources_.size())});
        }
        source_nodes_.push_back(&node);
        sources_.push_back({{light}, rigid(node, motion_of(node))});
    }

    Scene& scene_;
    Builder& builder_;
    Scene::Options options_;
    Accelerator::Contents contents_;
    std::vector<LightSet::Source> sources_;

    std::vector<Nesting::Volume> volumes_;
    std::vector<const Node*> source_nodes_;
    std::vector<const Node*> placement_nodes_;
    std::map<const Material*, const spectral::Curve*> dispersions_;
    float ambient_ior_ = 1;
    bool is_spectral_ = false;
    std::map<const std::vector<ShapeLayout::Member>*, uint32_t> groups_;
    std::set<const Medium*> used_media_;
    std::map<const Node*, std::vector<const Node*>> subsurfaces_;
    NodePtr grey_;
    NodePtr black_;
};

Scene::Scene(const SceneDescription& description, Builder& builder, const Options& options) : root_(description.root) {
    SceneAssembler(*this, builder, options).assemble(*description.root);
}

}  // namespace nacre
