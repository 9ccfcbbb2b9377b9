#include "core/scene/parameter_reader.h"

#include <fmt/format.h>

#include <cstring>

#include "core/scene/builder.h"
#include "core/scene/coercion.h"
#include "core/scene/spectral_parameters.h"
#include "core/scene/unsupported.h"
#include "core/text/words.h"
#include "core/texture/lifted_texture.h"
#include "core/texture/spectrum_texture.h"

namespace nacre {
namespace {

class ParameterReader {
public:
    ParameterReader(const Parameters& parameters, const Node& node, Builder& builder, Texturing texturing)
        : parameters_(parameters.list()), node_(node), builder_(builder), texturing_(texturing) {}

    std::vector<TexturedField> read() {
        for (const Property& property : node_.properties) require_known(property.name, property.where);
        for (const Child& child : node_.children) require_place_for(child);
        for (const Parameter& parameter : parameters_) {
            if (const auto* nested = std::get_if<Parameter::Nested>(&parameter.field)) {
                read_nested(parameter, *nested);
                continue;
            }
            const bool given = read_named(parameter, parameter.name) || read_named(parameter, parameter.fallback);
            if (parameter.was_given != nullptr) *parameter.was_given = given;
            if (!given && parameter.is_required) fail(node_.where, fmt::format("'{}' is missing", parameter.name));
        }
        if (builder_.is_spectral() && texturing_ == Texturing::allowed) bind_colours();
        return std::move(textured_);
    }

private:
    [[noreturn]] void fail(const SourcePosition& where, const std::string& cause) const {
        throw InputError(where, node_.label() + ": " + cause);
    }

    void report_unknown(const SourcePosition& where, const std::string& cause) const {
        builder_.diagnostics().report_unknown(where, node_.label() + ": " + cause);
    }

    void require_known(std::string_view name, const SourcePosition& where) const {
        std::vector<std::string_view> known;
        for (const Parameter& parameter : parameters_) {
            if (std::holds_alternative<Parameter::Nested>(parameter.field)) continue;
            if (parameter.name == name) return;
            known.push_back(parameter.name);
        }
        if (is_inert_parameter(node_.kind, name)) return;
        report_unknown(where, is_unsupported_parameter(node_.kind, name)
                                  ? fmt::format("Mitsuba's parameter '{}' is not supported by Nacre", name)
                                  : fmt::format("unknown parameter '{}'; {}", name,
                                                known.empty() ? "it takes none" : suggest(name, known)));
    }

    void require_place_for(const Child& child) const {
        for (const Parameter& parameter : parameters_) {
            const auto* nested = std::get_if<Parameter::Nested>(&parameter.field);
            if (nested != nullptr && nested->kind == child.node->kind) return;
        }
        if (child.node->kind != Texture::kind)
            fail(child.where, fmt::format("it cannot hold a <{}>", child.node->kind));
        if (child.name.empty()) fail(child.where, "a texture here needs the name of the parameter that it sets");
        require_known(child.name, child.where);
    }

    void read_nested(const Parameter& parameter, const Parameter::Nested& nested) const {
        std::vector<const Node*> nodes;
        for (const NodePtr& child : node_.children_of_kind(nested.kind)) nodes.push_back(child.get());
        if (!parameter.range.contains(static_cast<float>(nodes.size()))) {
            fail(node_.where, fmt::format("it holds {} <{}>, but the count must be {}", nodes.size(), nested.kind,
                                          parameter.range.describe()));
        }
        if (!nodes.empty()) *nested.field = builder_.keep<std::vector<const Node*>>(std::move(nodes));
    }

    /// Fills the field from the property or texture of that name, if there is one.
    bool read_named(const Parameter& parameter, std::string_view name) {
        if (name.empty()) return false;
        const auto subject = [&] { return fmt::format("{}: '{}'", node_.label(), name); };
        if (const Property* property = node_.find(name)) {
            blame(property->where, subject(), [&] {
                property->array ? take_array(property->array, parameter) : assign_any(property->value, parameter);
            });
            const auto* rgb = std::get_if<Spectrum>(&property->value);
            if (rgb != nullptr && *rgb != (*rgb)[0] && builder_.is_spectral() && spectral::is_index(parameter))
                warn(parameter, property->where, "its three channels are averaged; dispersion needs a <spectrum>");
            if (const auto* curve = std::get_if<SpectralCurve>(&property->value))
                take_curve(*curve, parameter, property->where);
            return true;
        }
        for (const Child& child : node_.children) {
            if (child.name != name || child.node->kind != Texture::kind) continue;
            blame(child.where, subject(), [&] {
                const auto& texture = builder_.build<Texture>(*child.node);
                const auto* spectrum = dynamic_cast<const spectral::SpectrumTexture*>(&texture);
                if (spectrum == nullptr) {
                    warn_of_inner_curves(parameter, child, texture);
                    return bind(parameter, texture);
                }
                assign_any(spectrum->value(), parameter);
                take_curve(spectrum->given(), parameter, child.where);
            });
            return true;
        }
        return false;
    }

    void take_array(const std::shared_ptr<const memory::Array>& array, const Parameter& parameter) const {
        if (const auto* field = std::get_if<const memory::Array**>(&parameter.field)) {
            **field = builder_.keep<std::shared_ptr<const memory::Array>>(array).get();
            return;
        }
        if (parameter.name != "filename") throw InputError("it cannot be an array");
        builder_.assets().offer(array);
        assign_any(array->name(), parameter);
    }

    void bind(const Parameter& parameter, const Texture& texture) {
        if (const auto* field = std::get_if<const Texture**>(&parameter.field)) {
            **field = &texture;
            return;
        }
        const auto* number = std::get_if<float*>(&parameter.field);
        const auto* colour = std::get_if<Spectrum*>(&parameter.field);
        if (texturing_ == Texturing::refused || parameter.is_constant || (number == nullptr && colour == nullptr)) {
            if (!texture.is_constant()) throw InputError("it cannot be a texture");
            assign_any(texture.mean(), parameter);
            if (const spectral::Curve* curve = texture.spectral_curve())
                take_curve(spectral::points_of(*curve), parameter, node_.where);
            return;
        }
        const Range& range = parameter.range;
        const Spectrum mean =
            min(max(texture.mean(), static_cast<float>(range.lowest)), static_cast<float>(range.highest));
        if (number != nullptr) {
            **number = std::clamp(mean.mean(), mean.smallest(), mean.largest());
            textured_.push_back({*number, &texture, range});
        } else {
            **colour = mean;
            textured_.push_back({*colour, &texture, range, spectral::type_of(parameter, mean)});
        }
    }

    void warn(const Parameter& parameter, const SourcePosition& where, const std::string& cause) const {
        if (!cause.empty())
            builder_.diagnostics().warn(where, fmt::format("{}: '{}': {}", node_.label(), parameter.name, cause));
    }

    void warn_of_inner_curves(const Parameter& parameter, const Child& child, const Texture& texture) const {
        const bool keeps_them = parameter.is_read_spectrally || std::holds_alternative<Spectrum*>(parameter.field) ||
                                texture.spectral_curve() != nullptr;
        if (keeps_them || !(builder_.is_spectral() || spectral::is_index(parameter))) return;
        std::vector<NodePtr> nodes = descendants(*child.node);
        nodes.push_back(child.node);
        const auto is_curve = [&](const NodePtr& node) {
            return dynamic_cast<const spectral::SpectrumTexture*>(&builder_.build_object(*node)) != nullptr ||
                   std::ranges::any_of(node->properties, [](const Property& property) {
                       const auto* curve = std::get_if<SpectralCurve>(&property.value);
                       return curve != nullptr && !curve->points.empty();
                   });
        };
        if (std::ranges::any_of(nodes, is_curve))
            warn(parameter, child.where, "the curves inside its texture count only as their colours");
    }

    /// The field has the curve's RGB value already. A spectral scene keeps the curve too.
    void take_curve(const SpectralCurve& given, const Parameter& parameter, const SourcePosition& where) {
        const auto say = [&](const std::string& cause) { warn(parameter, where, cause); };
        say(spectral::fault_of(given, parameter, builder_.is_spectral()));
        const auto* number = std::get_if<float*>(&parameter.field);
        const auto* colour = std::get_if<Spectrum*>(&parameter.field);
        const auto* texture = std::get_if<const Texture**>(&parameter.field);
        // A flat reflectance is lifted from its grey to the very same.
        if (given.points.empty() && !parameter.is_emission && texture == nullptr && parameter.kept_curve == nullptr)
            return;
        if (!builder_.is_spectral()) return say(spectral::is_index(parameter) ? spectral::dispersion_in_rgb : "");

        std::string fault;
        const SpectralCurve curve =
            spectral::clamped(number != nullptr ? spectral::extended(given) : given, parameter.range, fault);
        say(fault);
        const auto keep = [&](const SpectralCurve& kept, Spectrum rgb) {
            return &builder_.keep<spectral::SpectrumTexture>(kept, rgb);
        };
        if (texture != nullptr && parameter.is_read_spectrally) {
            **texture = keep(curve, (**texture)->mean());
        } else if (parameter.kept_curve != nullptr) {
            *parameter.kept_curve = keep(curve, 0)->spectral_curve();
        } else if (texturing_ == Texturing::allowed && colour != nullptr) {
            textured_.push_back({*colour, keep(curve, **colour), parameter.range});
        } else if (texturing_ == Texturing::allowed && number != nullptr && !parameter.is_constant) {
            textured_.push_back({*number, keep(curve, **number), parameter.range});
        } else if (number == nullptr && is_only_light(parameter)) {
            const double luminance = spectral::xyz_of(spectral::curve_of(curve)).y;
            assign_any(luminance, parameter);
            if (luminance > 0)
                textured_.push_back({{}, keep(spectral::scaled(curve, 1 / luminance), 1), parameter.range});
        } else {
            say(number != nullptr ? "it takes one number for all wavelengths, so its curve is averaged"
                                  : "it takes only RGB, so its curve is replaced by a smooth one of the same colour");
        }
    }

    bool is_only_light(const Parameter& parameter) const {
        return node_.kind == "emitter" && parameter.is_emission &&
               std::ranges::count(parameters_, true, &Parameter::is_emission) == 1;
    }

    /// Every colour but a grey differs from one wavelength to the next, be it given or a default.
    void bind_colours() {
        for (const Parameter& parameter : parameters_) {
            const auto* field = std::get_if<Spectrum*>(&parameter.field);
            if (field == nullptr) continue;
            const Spectrum colour = **field;
            const bool is_bound =
                std::ranges::count(textured_, decltype(TexturedField::field)(*field), &TexturedField::field) > 0;
            if (is_bound || (colour == colour[0] && !parameter.is_emission)) continue;
            const spectral::SpectrumType type = spectral::type_of(parameter, colour);
            const ConstantTexture& texture = parameter.is_absorption
                                                 ? builder_.keep<ConstantTexture>(colour)
                                                 : builder_.keep<spectral::LiftedTexture>(colour, type);
            textured_.push_back({*field, &texture, parameter.range, type});
        }
    }

    void assign_any(const Value& value, const Parameter& parameter) const {
        std::visit([&](const auto& field) { assign(field, value, parameter); }, parameter.field);
    }

    void assign(float* field, const Value& value, const Parameter& p) const {
        if (p.list != nullptr) assign(p.list, value, p);
        *field = p.list != nullptr && !p.list->empty() ? p.list->front() : as_number(value, p);
        if (p.list != nullptr && p.list->size() == 1) *p.list = {};
    }

    static void assign(int* field, const Value& value, const Parameter& p) { *field = as_integer(value, p); }
    static void assign(Spectrum* field, const Value& value, const Parameter& p) { *field = as_colour(value, p); }
    static void assign(bool* field, const Value& value, const Parameter&) { *field = as_boolean(value); }
    static void assign(Vec3d* field, const Value& value, const Parameter&) { *field = as_vector(value); }
    static void assign(Transform* field, const Value& value, const Parameter&) { *field = as_transform(value); }
    static void assign(const Parameter::Nested&, const Value&, const Parameter&) {}
    static void assign(const Parameter::Ignored&, const Value&, const Parameter&) {}

    static void assign(const Parameter::Choice& choice, const Value& value, const Parameter&) {
        const int index = as_choice(value, choice.names);
        std::memcpy(choice.field, &index, sizeof index);
    }

    void assign(std::string_view* field, const Value& value, const Parameter&) const {
        *field = builder_.keep<std::string>(as_string(value));
    }

    void assign(std::span<const float>* field, const Value& value, const Parameter& parameter) const {
        *field = builder_.keep<std::vector<float>>(as_list(value, parameter));
    }

    void assign(const memory::Array** field, const Value& value, const Parameter& parameter) const {
        std::vector<float> numbers = as_list(value, parameter);
        const std::vector<size_t> shape{numbers.size()};
        *field = &builder_.keep<memory::Array>(shape, std::move(numbers));
    }
    void assign(const Texture** field, const Value& value, const Parameter& parameter) const {
        *field = &builder_.keep<ConstantTexture>(as_colour(value, parameter));
    }

    const std::vector<Parameter>& parameters_;
    const Node& node_;
    Builder& builder_;
    Texturing texturing_;
    std::vector<TexturedField> textured_;
};

}  // namespace

std::vector<TexturedField> read_parameters(const Parameters& parameters, const Node& node, Builder& builder,
                                           Texturing texturing) {
    return ParameterReader(parameters, node, builder, texturing).read();
}

}  // namespace nacre
