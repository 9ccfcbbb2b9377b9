#include "io/course/metu/context.h"

#include <fmt/format.h>

#include "core/scene/coercion.h"
#include "core/text/words.h"

namespace nacre::metu {
namespace {

Transform step_of(const Tag& step) {
    if (step.is("Translation")) return translation(step.vector());
    if (step.is("Scaling")) return scaling(step.vector());
    if (step.is("Composite"))
        return blame(step.where, "<Composite>",
                     [&] { return transform_from_rows(std::span<const double>(step.numbers(16)).first(16)); });
    const std::vector<double> numbers = step.numbers(4);
    const Vec3d axis{numbers[1], numbers[2], numbers[3]};
    if (axis == Vec3d{} && numbers[0] != 0) step.fail("its axis is zero");
    return rotation(normalize_or(axis, {0, 0, 1}), numbers[0]);
}

}  // namespace

Context::Context(const Tag& scene, bool ceng477, Diagnostics& sink)
    : root(scene),
      is_ceng477(ceng477),
      diagnostics(sink),
      folder(std::filesystem::path(scene.where.file).parent_path().string()) {
    for (const Tag* camera : root["Cameras"].all("Camera")) {
        if ((*camera)["Tonemap"]) unit = 1;
    }
}

const Tag& Context::find(const Tag& list, std::string_view name, std::string_view id, const Tag& reference) {
    const auto matches = [&](const Tag& tag) { return (name.empty() || tag.is(name)) && tag.attribute("id") == id; };
    // Ids usually count the elements of a list, which can be long.
    const double position = to_number(id).value_or(0) - 1;
    if (position >= 0 && position < static_cast<double>(list.children.size()) &&
        matches(list.children[static_cast<size_t>(position)]))
        return list.children[static_cast<size_t>(position)];
    const auto found = std::ranges::find_if(list.children, matches);
    if (found == list.children.end())
        reference.fail(fmt::format("no {} has the id '{}'", name.empty() ? "BRDF" : "<" + std::string(name) + ">", id));
    return *found;
}

Transform Context::transform_of(const Tag& object) const {
    const std::map<char, std::string_view> kinds{
        {'t', "Translation"}, {'s', "Scaling"}, {'r', "Rotation"}, {'c', "Composite"}};
    const Tag& list = object["Transformations"];
    const std::string steps = list.word();
    Transform whole;
    for (const std::string_view step : split(steps, whitespace)) {
        if (!kinds.contains(step[0])) list.fail(fmt::format("'{}' should be t, s, r or c, and an id", step));
        whole = step_of(find(root["Transformations"], kinds.at(step[0]), step.substr(1), list)) * whole;
    }
    return whole;
}

}  // namespace nacre::metu
