#include "app/job/declared_bias.h"

#include <fmt/format.h>

#include "core/scene/registry.h"
#include "io/file_assets.h"

namespace nacre {
namespace {

std::vector<std::string> causes_of(const Integrator* integrator, const Sampler* sampler, const Filter* filter) {
    std::vector<std::string> causes;
    if (integrator != nullptr) causes.emplace_back(integrator->facts().biased_by);
    if (sampler != nullptr) causes.emplace_back(sampler->biased_by());
    if (filter != nullptr && filter->centres_first_sample())
        causes.emplace_back("a first sample at each pixel's centre");
    std::erase(causes, "");
    return causes;
}

/// Makes the object of this kind again from its parts, with only its flags: nothing else decides a built-in's bias.
template <class Object>
const Object* rebuilt(const Fingerprint& fingerprint, Builder& builder) {
    const std::string kind(Object::kind);
    const auto type = fingerprint.find(kind);
    if (type == fingerprint.end() || !is_registered(kind, type->second)) return nullptr;
    const Plugin& plugin = find_plugin(kind, type->second);
    if (!plugin.library.empty()) return nullptr;
    Node& node = *builder.keep<NodePtr>(make_node(kind, type->second));
    for (const ParameterSummary& parameter : plugin.parameters()) {
        const auto value = fingerprint.find(kind + "'s " + parameter.name);
        const bool is_flag = parameter.default_text == "true" || parameter.default_text == "false";
        if (is_flag && value != fingerprint.end()) node.set(parameter.name, Untyped{value->second}, {});
    }
    return &builder.build<Object>(node);
}

}  // namespace

std::vector<std::string> declared_bias(const Integrator& integrator, const Scene& scene) {
    const FilmFormat& film = scene.camera().film();
    std::vector<std::string> causes = causes_of(&integrator, &scene.camera().sampler(), &film.filter());
    if (film.request().clamp > 0 && !integrator.facts().is_view)
        causes.push_back(fmt::format("clamping at {}", film.request().clamp));
    return causes;
}

std::vector<std::string> declared_bias(const Fingerprint& fingerprint) {
    FileAssets assets({});
    Diagnostics diagnostics([](const std::string&) {});
    Builder builder(assets, diagnostics);
    return causes_of(rebuilt<Integrator>(fingerprint, builder), rebuilt<Sampler>(fingerprint, builder),
                     rebuilt<Filter>(fingerprint, builder));
}

}  // namespace nacre
