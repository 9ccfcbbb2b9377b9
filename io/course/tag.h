#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/colour/spectrum.h"
#include "core/math/vector.h"
#include "core/scene/diagnostics.h"
#include "core/scene/input_error.h"

namespace nacre {

/// An element of a course's XML, or the same spelled in JSON. Names match in any letter case. Every fault is an
/// InputError with the file, the line and the element.
struct Tag {
    std::string name;
    std::string text;
    /// The keys are their names in lower case.
    std::map<std::string, std::string> attributes;
    std::vector<Tag> children;
    SourcePosition where;

    static Tag from_xml(const std::filesystem::path& path);
    /// A key "_x" is the attribute x, "_data" is the text, and an array repeats its element.
    static Tag from_json(const std::filesystem::path& path);

    bool is(std::string_view wanted) const;
    /// The first of that name; or else an empty one, which has no name.
    const Tag& operator[](std::string_view child) const;
    std::vector<const Tag*> all(std::string_view child) const;
    const Tag& require(std::string_view child) const;
    /// Whether it is there, and holds anything.
    explicit operator bool() const { return !text.empty() || !children.empty() || !attributes.empty(); }

    /// Empty if it is left out.
    std::string attribute(const std::string& key) const;
    double number_in(const std::string& key, double missing) const;
    bool flag(const std::string& key) const;

    // These read its text. Spare numbers are ignored.
    std::vector<double> numbers(size_t least = 0) const;
    double number(double missing) const { return text.empty() ? missing : numbers(1)[0]; }
    Vec3d vector() const;
    /// One number or three. Black if it is left out.
    Spectrum colour() const;
    std::string word() const;

    /// Warns of each child whose name is not among these words.
    void expect_only(std::string_view known, Diagnostics& diagnostics) const;

    [[noreturn]] void fail(const std::string& cause) const;
};

}  // namespace nacre
