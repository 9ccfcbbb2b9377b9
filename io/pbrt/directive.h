#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/math/transform.h"
#include "core/scene/input_error.h"

namespace nacre::pbrt {

struct Entity;

/// It was written as "type name" and its values. A boolean is among the strings.
struct Parameter {
    std::string type;
    std::string name;
    std::vector<double> numbers;
    std::vector<std::string> strings;
    SourcePosition where;
    /// Version 3's names are scoped, so this is what the first string meant where it was written.
    const Entity* meant = nullptr;
    mutable bool is_used = false;
};

/// One statement of a scene. Asking for a parameter marks it as used, and one of the wrong type or count is an
/// InputError.
struct Directive {
    std::string name;
    SourcePosition where;
    std::vector<double> numbers;
    std::vector<std::string> strings;
    std::vector<Parameter> parameters;

    /// It is the last string, as in: Shape "sphere".
    const std::string& type() const { return strings.back(); }

    /// Of two with one name, the later counts.
    const Parameter* find(std::string_view wanted) const;
    /// Gives the first of these names that it has, or else the last.
    std::string_view either(std::string_view one, std::string_view other) const {
        return find(one) != nullptr ? one : other;
    }
    /// Marks parameters that change only the noise or the speed.
    void ignore(std::string_view names) const;

    /// The list is empty if it is missing. Its length is a multiple of `columns`.
    std::span<const double> list(std::string_view wanted, size_t columns = 1) const;
    std::span<const double> required_list(std::string_view wanted, size_t columns = 1) const;
    std::vector<double> fixed_list(std::string_view wanted, std::vector<double> missing) const;
    double number(std::string_view wanted, double missing) const { return fixed_list(wanted, {missing})[0]; }
    /// It is a whole number within the limits.
    int integer(std::string_view wanted, int missing, int lowest = 0, int highest = 1 << 30) const;
    Vec3d vector(std::string_view wanted, const Vec3d& missing) const;
    std::string text(std::string_view wanted, const std::string& missing = "") const;
    std::string required_text(std::string_view wanted) const;
    bool boolean(std::string_view wanted, bool missing) const;

    [[noreturn]] void fail(const std::string& cause) const { throw InputError(where, label() + ": " + cause); }
    [[noreturn]] void fail(const Parameter& parameter, const std::string& cause) const;
    std::string label() const { return strings.empty() ? name : name + " \"" + strings.front() + "\""; }
};

}  // namespace nacre::pbrt
