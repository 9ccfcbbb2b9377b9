#include "io/pbrt/context.h"

#include <fmt/format.h>

#include "core/text/words.h"

namespace nacre::pbrt {

const Entity& Context::find(std::string_view kind, const std::string& name, const SourcePosition& where) const {
    const std::string key = Entities::key_of(kind, name);
    if (const auto found = entities.named.find(key); found != entities.named.end()) return *found->second;
    std::vector<std::string_view> names;
    for (const auto& [other, entity] : entities.named) {
        if (other.starts_with(kind)) names.emplace_back(entity->directive->strings[0]);
    }
    throw InputError(where, fmt::format("there is no {}{}{}", key, names.empty() ? "" : "; ", suggest(name, names)));
}

void Context::report_unsupported(const Directive& directive, const std::string& what) const {
    diagnostics_.report_unknown(directive.where, fmt::format("{}: {} is not supported by Nacre", directive.name, what));
    for (const Parameter& parameter : directive.parameters) parameter.is_used = true;
}

void Context::finish(const Directive& directive) const {
    // These would change pbrt's picture, so it is no excuse that version 3 goes on without a parameter.
    static const std::vector<std::string_view> lacking =
        split("portal whitebalance sensor displacement edgelength temperature shadowalpha scatterdistance power", " ");
    for (const Parameter& parameter : directive.parameters) {
        if (parameter.is_used) continue;
        const bool is_lacking = std::ranges::count(lacking, parameter.name) > 0;
        const std::string cause = fmt::format("{}: \"{} {}\" {}", directive.name, parameter.type, parameter.name,
                                              is_lacking ? "is not supported here by Nacre"
                                                         : "is no parameter that Nacre knows here, in " + version_name);
        is_v3() && !is_lacking ? diagnostics_.warn(parameter.where, cause)
                               : diagnostics_.report_unknown(parameter.where, cause);
    }
}

Draft& Context::place(Draft& node, const std::array<Transform, 2>& ctm, const Transform& inner) const {
    if (ctm[0] * inner != Transform{}) node.set("to_world", ctm[0] * inner);
    for (size_t time = 0; time < 2 && ctm[0] != ctm[1]; ++time)
        node.hold(Draft("keyframe", "transform", node->where)
                      .set("time", entities.transform_times[time])
                      .set("to_world", ctm[time] * inner));
    return node;
}

}  // namespace nacre::pbrt
