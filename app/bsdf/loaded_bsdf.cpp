#include "app/bsdf/loaded_bsdf.h"

#include <fmt/format.h>

#include "app/job/scene_options.h"
#include "bsdf/phase_bsdf.h"
#include "core/scene/registry.h"
#include "core/text/words.h"
#include "io/files.h"
#include "io/mitsuba/reader.h"

namespace nacre {
namespace {

class PhaseMaterial final : public Material {
public:
    explicit PhaseMaterial(const media::PhaseFunction& phase) : bsdf_(phase) { typical_ = &bsdf_; }

private:
    const Bsdf& build(const Surface& /*surface*/, Arena& /*arena*/) const override { return bsdf_; }

    media::PhaseBsdf bsdf_;
};

bool is_phase(const Node& node) { return node.kind == media::PhaseFunction::kind; }

NodePtr choose_bsdf(const Node& root, const std::string& id) {
    if (id.empty()) {
        if (root.children.size() == 1 && is_phase(*root.children[0].node)) return root.children[0].node;
        const std::vector<NodePtr> all = root.children_of_kind(Material::kind);
        if (all.size() == 1) return all[0];
        throw InputError(root.where, fmt::format("it holds {} <bsdf> at its top; pick one by its id, as in FILE.xml#ID",
                                                 all.size()));
    }
    std::vector<std::string_view> ids;
    for (const NodePtr& node : descendants(root)) {
        if ((node->kind != Material::kind && !is_phase(*node)) || node->id.empty()) continue;
        if (node->id == id) return node;
        ids.push_back(node->id);
    }
    throw InputError(root.where,
                     fmt::format("no <bsdf> has the id '{}'{}{}", id, ids.empty() ? "" : "; ", suggest(id, ids)));
}

bool is_measured_file(const std::string& spec) {
    const std::string extension = lower_case(std::filesystem::path(spec).extension().string());
    return extension == ".bsdf" || extension == ".binary" ||
           (extension == ".xml" &&
            MappedFile(spec).bytes().substr(0, 4096).find("<WindowElement") != std::string_view::npos);
}

int estimates_for(const Bsdf& bsdf, int wanted = 1 << 20) { return has(bsdf.lobes(), Lobe::stochastic) ? wanted : 1; }

/// A float would lose the last of a million terms.
struct Mean {
    std::array<double, Spectrum::channels> sum{};

    void add(Spectrum value) {
        for (int channel = 0; channel < Spectrum::channels; ++channel) sum[channel] += value[channel];
    }
    Spectrum over(int count) const {
        return Spectrum::generate([&](int channel) { return static_cast<float>(sum[channel] / count); });
    }
};

}  // namespace

bool names_a_file(const std::string& spec) {
    // A type has no dot, but a parameter's value may be a file.
    const size_t dot = spec.find('.');
    return dot != std::string::npos && dot < spec.find('=', spec.find(':'));
}

SceneDescription describe_bsdf(const std::string& spec, Diagnostics& diagnostics) {
    SceneDescription description = describe_bsdf_or_phase(spec, diagnostics);
    if (is_phase(*description.root))
        throw InputError({spec}, "it is a phase function, which only 'bsdf check' and 'bsdf report' take");
    return description;
}

SceneDescription describe_bsdf_or_phase(const std::string& spec, Diagnostics& diagnostics) {
    if (!names_a_file(spec)) {
        const NodePtr node = parse_plugin_spec(std::string(Material::kind), spec, {spec});
        if (!is_registered(node->kind, node->type) && is_registered(media::PhaseFunction::kind, node->type))
            node->kind = media::PhaseFunction::kind;
        return {node, {}};
    }
    if (is_measured_file(spec)) {
        const NodePtr node = make_node(std::string(Material::kind), "measured", {spec});
        node->set("filename", spec, {spec});
        return {node, {}};
    }
    const size_t hash = std::min(spec.find('#', lower_case(spec).find(".xml#")), spec.size());
    SceneDescription description = mitsuba::read_scene(spec.substr(0, hash), {}, diagnostics);
    description.root = choose_bsdf(*description.root, spec.substr(std::min(hash + 1, spec.size())));
    return description;
}

LoadedBsdf::LoadedBsdf(SceneDescription description, Diagnostics& diagnostics, Builder::Purpose purpose,
                       bool is_spectral)
    : description_(std::move(description)),
      assets_(description_.folders),
      builder_(assets_, diagnostics, purpose, is_spectral),
      phase_(is_phase(node()) ? &builder_.build<media::PhaseFunction>(node()) : nullptr),
      material_(phase_ != nullptr ? builder_.keep<PhaseMaterial>(*phase_) : builder_.build<Material>(node())) {
    bsdf().anticipate({});
}

std::unique_ptr<LoadedBsdf> load_spectral_bsdf(SceneDescription description, Diagnostics& diagnostics) {
    return std::make_unique<LoadedBsdf>(std::move(description), diagnostics, Builder::Purpose::rendering, true);
}

Spectrum mean_value(const Bsdf& bsdf, const Vec3& wo, const Vec3& wi, int estimates, uint64_t seed) {
    Rng rng(Rng(seed).bits());
    Mean mean;
    const int count = estimates_for(bsdf, estimates);
    for (int i = 0; i < count; ++i) mean.add(bsdf.evaluate(wo, wi, {.rng = &rng}).f);
    return mean.over(count);
}

std::vector<BsdfSample> mean_delta_lobes(const Bsdf& bsdf, const Vec3& wo) {
    Rng rng(0);
    std::map<bool, std::pair<BsdfSample, Mean>> by_side;
    for (int i = 0; i < estimates_for(bsdf); ++i) {
        bsdf.for_each_delta(wo, {.rng = &rng}, [&](const BsdfSample& lobe) {
            auto& [latest, mean] = by_side[!same_side(wo, lobe.wi)];
            latest = lobe;
            mean.add(lobe.weight);
        });
    }
    std::vector<BsdfSample> lobes;
    lobes.reserve(by_side.size());
    for (const auto& [side, found] : by_side)
        lobes.emplace_back(found.first).weight = found.second.over(estimates_for(bsdf));
    return lobes;
}

}  // namespace nacre
