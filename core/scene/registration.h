#pragma once

#include "core/scene/builder.h"
#include "core/scene/parameter_reader.h"
#include "core/scene/registry.h"
#include "core/texture/texture.h"

namespace nacre {

template <class Settings>
std::vector<ParameterSummary> summarize_settings() {
    Settings settings;
    Parameters parameters;
    settings.declare(parameters);
    return summarize(parameters);
}

/// A static object of this type makes a class available to scenes. The class has a `kind`, from its base, and a
/// constructor that takes its Settings and, if it needs them, the Builder and its Node. BSDFs use BsdfRegistration
/// instead.
template <class Object, class Settings = typename Object::Settings>
class Registration {
public:
    Registration(std::string_view name, std::string_view help, Traits traits = {}) noexcept {
        register_plugin({Object::kind, name, help, traits, &summarize_settings<Settings>, &create});
    }

private:
    static std::unique_ptr<const SceneObject> create(const Node& node, Builder& builder) {
        Settings settings;
        Parameters parameters;
        settings.declare(parameters);
        const std::vector<TexturedField> illuminants = read_parameters(parameters, node, builder, Texturing::refused);
        std::unique_ptr<Object> object = construct(settings, builder, node);
        if constexpr (std::is_base_of_v<spectral::HasIlluminant, Object>) {
            for (const TexturedField& field : illuminants) object->set_illuminant(*field.texture->spectral_curve());
        }
        return object;
    }

    static std::unique_ptr<Object> construct(const Settings& settings, Builder& builder, const Node& node) {
        if constexpr (std::is_constructible_v<Object, const Settings&, Builder&, const Node&>) {
            return std::make_unique<Object>(settings, builder, node);
        } else if constexpr (std::is_constructible_v<Object, const Settings&, Builder&>) {
            return std::make_unique<Object>(settings, builder);
        } else {
            return std::make_unique<Object>(settings);
        }
    }
};

}  // namespace nacre
