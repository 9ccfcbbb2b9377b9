#pragma once

#include <pugixml.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/scene/input_error.h"

namespace nacre::mitsuba {

/// The values of `$name`, shared by a scene and the files that it includes.
class Definitions {
public:
    /// The first definition of a name stands.
    void define(const std::string& name, const std::string& value) { values_.try_emplace(name, value); }
    /// Throws an InputError at a name with no definition, unless a backslash stands before its $.
    std::string substitute(std::string_view text);
    bool was_used(const std::string& name) const { return used_.contains(name); }
    std::vector<std::string_view> used() const { return {used_.begin(), used_.end()}; }

private:
    /// Reversed, so that a name comes before those that it starts with.
    std::map<std::string, std::string, std::greater<>> values_;
    std::set<std::string> used_;
    size_t substituted_ = 0;
};

/// Gives the offsets at which lines end, as pugixml counts them: in bytes of UTF-8, whatever the file's encoding.
std::vector<std::ptrdiff_t> line_ends_of(std::string_view bytes, pugi::xml_encoding encoding);

/// A parsed XML file that can tell the line of an element.
class XmlFile {
public:
    /// Throws an InputError where it cannot be read or is not well formed.
    explicit XmlFile(const std::filesystem::path& path);

    pugi::xml_node root() const { return document_.document_element(); }
    const std::filesystem::path& path() const { return path_; }
    SourcePosition position(std::ptrdiff_t offset) const;

private:
    std::filesystem::path path_;
    pugi::xml_document document_;
    std::vector<std::ptrdiff_t> line_ends_;
};

/// An element, whose attributes read with definitions substituted. Its errors carry no position: see `blame`.
class Element {
public:
    Element(pugi::xml_node node, const XmlFile& file, Definitions& definitions)
        : node_(node), file_(&file), definitions_(&definitions) {}

    /// Gives it in lower case.
    std::string tag() const;
    SourcePosition where() const { return file_->position(node_.offset_debug()); }
    const XmlFile& file() const { return *file_; }
    std::vector<Element> children() const;

    std::optional<std::string> find(std::string_view attribute) const;
    std::string require(std::string_view attribute) const;
    /// A misspelt attribute would otherwise leave a default in its place. `names` are separated by spaces.
    void allow_only(std::string_view names) const;

private:
    pugi::xml_node node_;
    const XmlFile* file_;
    Definitions* definitions_;
};

}  // namespace nacre::mitsuba
