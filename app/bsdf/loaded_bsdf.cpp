#include "app/bsdf/loaded_bsdf.h"

#include <fmt/format.h>

#include "app/job/scene_options.h"
#include "core/text/words.h"
#include "io/mitsuba/reader.h"

namespace nacre {
namespace {

NodePtr choose_bsdf(const Node& root, const std::string& id) {
    if (id.empty()) {
        const std::vector<NodePtr> all = root.children_of_kind(Material::kind);
        if (all.size() == 1) return all[0];
        throw InputError(root.where, fmt::format("it holds {} <bsdf> at its top; pick one by its id, as in FILE.xml#ID",
                                                 all.size()));
    }
    std::vector<std::string_view> ids;
    for (const NodePtr& node : descendants(root)) {
        if (node->kind != Material::kind || node->id.empty()) continue;
        if (node->id == id) return node;
        ids.push_back(node->id);
    }
    throw InputError(root.where,
                     fmt::format("no <bsdf> has the id '{}'{}{}", id, ids.empty() ? "" : "; ", suggest(id, ids)));
}

SceneDescription describe(const std::string& spec, Diagnostics& diagnostics) {
    const size_t extension = lower_case(spec).rfind(".xml");
    // A parameter's value may be an XML file too.
    if (extension == std::string::npos || spec.find('=', spec.find(':')) < extension) {
        return {parse_plugin_spec(std::string(Material::kind), spec, {spec}), {}};
    }
    const size_t hash = std::min(spec.find('#', extension), spec.size());
    SceneDescription description = mitsuba::read_scene(spec.substr(0, hash), {}, diagnostics);
    description.root = choose_bsdf(*description.root, spec.substr(std::min(hash + 1, spec.size())));
    return description;
}

int estimates_for(const Bsdf& bsdf) { return has(bsdf.lobes(), Lobe::stochastic) ? 1 << 20 : 1; }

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

LoadedBsdf::LoadedBsdf(const std::string& spec, Diagnostics& diagnostics)
    : description_(describe(spec, diagnostics)),
      assets_(description_.folders),
      builder_(assets_, diagnostics),
      material_(builder_.build<Material>(node())) {
    bsdf().anticipate({});
}

Spectrum mean_value(const Bsdf& bsdf, const Vec3& wo, const Vec3& wi) {
    Rng rng(0);
    Mean mean;
    for (int i = 0; i < estimates_for(bsdf); ++i) mean.add(bsdf.evaluate(wo, wi, {.rng = &rng}).f);
    return mean.over(estimates_for(bsdf));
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
