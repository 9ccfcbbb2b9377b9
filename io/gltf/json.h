#pragma once

#include <nlohmann/json.hpp>

#include "core/scene/diagnostics.h"

namespace nacre::gltf {

/// A value of a glTF document, which may be missing, with the path that leads to it. Reading it as what it is not
/// throws an InputError that names that path.
class Json {
public:
    Json(const nlohmann::json& root, const std::string& file, Diagnostics& diagnostics)
        : value_(&root), root_(&root), file_(&file), diagnostics_(&diagnostics) {}

    explicit operator bool() const { return value_ != nullptr; }
    Json operator[](std::string_view key) const;
    Json require(std::string_view key) const;
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
    /// A missing list is empty.
    size_t size() const;
    Json at(size_t index) const;
    std::vector<std::string> keys() const;
    /// Takes it as an index into one of the document's own lists, such as "meshes".
    Json refers_to(std::string_view list) const { return refers_to(Json(*root_, *file_, *diagnostics_)[list]); }
    Json refers_to(const Json& list) const;

    double number() const;
    double number(double missing) const { return *this ? number() : missing; }
    size_t count() const;
    size_t count(size_t missing) const { return *this ? count() : missing; }
    bool boolean(bool missing) const;
    std::string_view text(std::string_view missing = "") const;
    std::vector<double> numbers() const;
    /// It must have as many as `missing` has.
    std::vector<double> numbers(std::vector<double> missing) const;

    /// Warns of keys other than these and the common ones, and of extensions that Nacre lacks.
    const Json& allow(std::string_view keys) const;
    SourcePosition where() const { return {path_.empty() ? *file_ : *file_ + ": " + path_, -1}; }
    [[noreturn]] void fail(const std::string& cause) const { throw InputError(where(), cause); }
    void warn(const std::string& cause) const { diagnostics_->warn(where(), cause); }
    void report_unknown(const std::string& cause) const { diagnostics_->report_unknown(where(), cause); }

private:
    Json child(const nlohmann::json* value, std::string path) const;
    void require_type(bool holds, std::string_view wanted) const;

    const nlohmann::json* value_;
    const nlohmann::json* root_;
    const std::string* file_;
    Diagnostics* diagnostics_;
    std::string path_;
};

bool is_supported_extension(std::string_view name);

}  // namespace nacre::gltf
