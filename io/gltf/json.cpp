#include "io/gltf/json.h"

#include <fmt/format.h>

#include "core/text/words.h"

namespace nacre::gltf {

bool is_supported_extension(std::string_view name) {
    // The last four change nothing in a still picture of the default variant.
    static const std::vector<std::string_view> names = split(
        "KHR_lights_punctual KHR_texture_transform KHR_mesh_quantization KHR_draco_mesh_compression "
        "EXT_meshopt_compression KHR_meshopt_compression EXT_mesh_gpu_instancing KHR_node_visibility EXT_texture_webp "
        "KHR_materials_emissive_strength KHR_materials_ior KHR_materials_specular KHR_materials_transmission "
        "KHR_materials_volume KHR_materials_dispersion KHR_materials_clearcoat KHR_materials_sheen "
        "KHR_materials_iridescence KHR_materials_anisotropy KHR_materials_diffuse_transmission KHR_materials_unlit "
        "KHR_materials_pbrSpecularGlossiness KHR_materials_variants KHR_xmp KHR_xmp_json_ld KHR_animation_pointer",
        " ");
    return std::ranges::count(names, name) > 0;
}

Json Json::child(const nlohmann::json* value, std::string path) const {
    Json result(*root_, *file_, *diagnostics_);
    result.value_ = value == nullptr || value->is_null() ? nullptr : value;
    result.path_ = std::move(path);
    return result;
}

void Json::require_type(bool holds, std::string_view wanted) const {
    if (!holds)
        fail(fmt::format("it should be {}, and is {}", wanted,
                         value_ == nullptr     ? "missing"
                         : value_->is_number() ? value_->dump()
                                               : fmt::format("of the type {}", value_->type_name())));
}

Json Json::operator[](std::string_view key) const {
    require_type(value_ == nullptr || value_->is_object(), "an object");
    const nlohmann::json* found = value_ != nullptr && value_->contains(key) ? &value_->at(key) : nullptr;
    return child(found, path_ + (path_.empty() ? "" : ".") + std::string(key));
}

Json Json::require(std::string_view key) const {
    Json found = (*this)[key];
    if (!found) fail(fmt::format("it needs '{}'", key));
    return found;
}

size_t Json::size() const {
    require_type(value_ == nullptr || value_->is_array(), "a list");
    return value_ == nullptr ? 0 : value_->size();
}

Json Json::at(size_t index) const {
    return child(index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", path_, index));
}

std::vector<std::string> Json::keys() const {
    std::vector<std::string> all;
    if (value_ == nullptr) return all;
    require_type(value_->is_object(), "an object");
    for (auto entry = value_->begin(); entry != value_->end(); ++entry) all.push_back(entry.key());
    return all;
}

Json Json::refers_to(const Json& list) const {
    if (count() >= list.size())
        fail(fmt::format("it refers to {}[{}], but that list has {}", list.path_, count(), list.size()));
    return list.at(count());
}

double Json::number() const {
    require_type(value_ != nullptr && value_->is_number() &&
                     std::abs(value_->get<double>()) <= std::numeric_limits<float>::max(),
                 "a number that fits a float");
    return value_->get<double>();
}

size_t Json::count() const {
    const double value = number();
    require_type(value >= 0 && value < 0x1p48 && value == std::floor(value), "a whole number from 0 up");
    return static_cast<size_t>(value);
}

bool Json::boolean(bool missing) const {
    require_type(value_ == nullptr || value_->is_boolean(), "true or false");
    return value_ == nullptr ? missing : value_->get<bool>();
}

std::string_view Json::text(std::string_view missing) const {
    require_type(value_ == nullptr || value_->is_string(), "a string");
    return value_ == nullptr ? missing : std::string_view(value_->get_ref<const std::string&>());
}

std::vector<double> Json::numbers() const {
    std::vector<double> all(size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = at(i).number();
    return all;
}

std::vector<double> Json::numbers(std::vector<double> missing) const {
    if (value_ == nullptr) return missing;
    if (size() != missing.size()) fail(fmt::format("it has {} numbers, and should have {}", size(), missing.size()));
    return numbers();
}

const Json& Json::allow(std::string_view keys) const {
    const std::vector<std::string_view> known = split(keys, " ");
    for (const std::string& key : this->keys()) {
        if (key != "name" && key != "extras" && key != "extensions" && std::ranges::count(known, key) == 0)
            warn(fmt::format("the unknown key '{}' is left out; {}", key, suggest(key, known)));
    }
    for (const std::string& name : (*this)["extensions"].keys()) {
        if (!is_supported_extension(name))
            warn(fmt::format("the extension {} is not supported, and is left out", name));
    }
    return *this;
}

}  // namespace nacre::gltf
