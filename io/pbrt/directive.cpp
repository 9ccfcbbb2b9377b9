#include "io/pbrt/directive.h"

#include <fmt/format.h>

#include "core/text/words.h"

namespace nacre::pbrt {

void Directive::fail(const Parameter& parameter, const std::string& cause) const {
    throw InputError(parameter.where, fmt::format("{}: \"{} {}\" {}", label(), parameter.type, parameter.name, cause));
}

const Parameter* Directive::find(std::string_view wanted) const {
    const Parameter* found = nullptr;
    for (const Parameter& parameter : parameters) {
        if (parameter.name != wanted) continue;
        parameter.is_used = true;
        found = &parameter;
    }
    return found;
}

void Directive::ignore(std::string_view names) const {
    for (const std::string_view one : split(names, " ")) find(one);
}

std::span<const double> Directive::list(std::string_view wanted, size_t columns) const {
    const Parameter* found = find(wanted);
    if (found == nullptr) return {};
    if (!found->strings.empty()) fail(*found, "should hold numbers");
    if (found->numbers.size() % columns != 0)
        fail(*found, fmt::format("has {} numbers, which do not make rows of {}", found->numbers.size(), columns));
    return found->numbers;
}

std::span<const double> Directive::required_list(std::string_view wanted, size_t columns) const {
    const std::span<const double> found = list(wanted, columns);
    if (found.empty()) fail(fmt::format("it needs '{}'", wanted));
    return found;
}

std::vector<double> Directive::fixed_list(std::string_view wanted, std::vector<double> missing) const {
    const Parameter* found = find(wanted);
    if (found == nullptr) return missing;
    if (list(wanted).size() != missing.size())
        fail(*found, fmt::format("has {} numbers, and should have {}", found->numbers.size(), missing.size()));
    return found->numbers;
}

int Directive::integer(std::string_view wanted, int missing, int lowest, int highest) const {
    const double value = number(wanted, missing);
    if (find(wanted) != nullptr && (value != std::floor(value) || value < lowest || value > highest))
        fail(*find(wanted), fmt::format("should be a whole number from {} to {}", lowest, highest));
    return static_cast<int>(value);
}

Vec3d Directive::vector(std::string_view wanted, const Vec3d& missing) const {
    const std::vector<double> found = fixed_list(wanted, {missing.x, missing.y, missing.z});
    return {found[0], found[1], found[2]};
}

std::string Directive::text(std::string_view wanted, const std::string& missing) const {
    const Parameter* found = find(wanted);
    if (found != nullptr && found->strings.size() != 1) fail(*found, "should be one word in quotes");
    return found == nullptr ? missing : found->strings[0];
}

std::string Directive::required_text(std::string_view wanted) const {
    if (find(wanted) == nullptr) fail(fmt::format("it needs '{}'", wanted));
    return text(wanted);
}

bool Directive::boolean(std::string_view wanted, bool missing) const {
    const std::string word = lower_case(text(wanted, missing ? "true" : "false"));
    if (word != "true" && word != "false") fail(*find(wanted), "should be true or false");
    return word == "true";
}

}  // namespace nacre::pbrt
