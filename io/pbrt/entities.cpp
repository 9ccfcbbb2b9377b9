#include "io/pbrt/entities.h"

#include <fmt/format.h>

#include <utility>

#include "core/text/words.h"

namespace nacre::pbrt {
namespace {

std::optional<Transform> step_of(const Directive& directive) {
    const std::vector<double>& n = directive.numbers;
    const auto vector = [&](size_t first) { return Vec3d{n[first], n[first + 1], n[first + 2]}; };
    if (directive.name == "Translate") return translation(vector(0));
    if (directive.name == "Scale") return scaling(vector(0));
    if (directive.name == "Identity") return Transform{};
    if (directive.name == "Rotate") {
        if (vector(1) == Vec3d{} && n[0] != 0) directive.fail("its axis has no length");
        return rotation(normalize_or(vector(1), {0, 0, 1}), n[0]);
    }
    if (directive.name == "LookAt") {
        const Vec3d forward = vector(3) - vector(0);
        if (length(cross(forward, vector(6))) <= 1e-9 * length(forward) * length(vector(6)))
            directive.fail("it looks nowhere, or along its up vector");
        return look_along(vector(0), forward, vector(6)).inverse();
    }
    if (n.size() != 16) return std::nullopt;
    if (std::abs(n[3]) + std::abs(n[7]) + std::abs(n[11]) > 1e-4 || n[15] == 0)
        directive.fail(
            "its 4th, 8th and 12th numbers should be 0, and its last should not; are they in rows, and not in "
            "columns?");
    return scaling(Vec3d{1, 1, 1} / n[15]) * Transform{vector(0), vector(4), vector(8), vector(12)};
}

class Gatherer {
public:
    Gatherer(int version, Diagnostics& diagnostics) : diagnostics_(diagnostics) { entities_.version = version; }

    void follow(Directive& directive) {
        const std::string& name = directive.name;
        if (const std::optional<Transform> step = step_of(directive)) {
            for (size_t time = 0; time < 2; ++time) {
                if (now_.is_active[time])
                    now_.state.ctm[time] =
                        name == "Identity" || name == "Transform" ? *step : now_.state.ctm[time] * *step;
            }
        } else if (name == "WorldBegin") {
            if (std::exchange(is_in_world_, true)) directive.fail("a file holds one world");
            now_.state.ctm = systems_["world"] = {};
            now_.is_active = {true, true};
        } else if (name.ends_with("Begin")) {
            begin(directive);
        } else if (name.ends_with("End")) {
            if (name != "WorldEnd") end(directive);
        } else if (!change_state(directive)) {
            define(directive);
        }
    }

    Entities finish() {
        for (const Scope& scope : scopes_)
            diagnostics_.warn(scope.begin->where, "this " + scope.begin->name + " is never ended");

        return std::move(entities_);
    }

    bool has_world() const { return is_in_world_; }

private:
    struct Current {
        GraphicsState state;
        std::array<bool, 2> is_active{true, true};
        std::vector<const Entity*>* object = nullptr;
        size_t attributes = 0;
    };

    struct Scope {
        const Directive* begin;
        Current saved;
        std::vector<std::pair<std::string, const Entity*>> shadowed;
    };

    void begin(const Directive& directive) {
        scopes_.push_back({&directive, now_, {}});
        if (directive.name != "ObjectBegin") return;
        if (now_.object != nullptr) directive.fail("objects cannot be nested");
        const auto [object, is_new] = entities_.objects.try_emplace(directive.type());
        if (!is_new) directive.fail("it is defined twice");
        now_.object = &object->second;
    }

    void end(const Directive& directive) {
        const std::string begin = directive.name.substr(0, directive.name.size() - 3) + "Begin";
        const bool is_object = directive.name == "ObjectEnd";
        if (scopes_.empty() || (scopes_.back().begin->name == "ObjectBegin") != is_object)
            directive.fail("it has no " + begin);
        Scope scope = std::move(scopes_.back());
        scopes_.pop_back();
        if (entities_.version == 3 && directive.name == "TransformEnd") {
            now_.state.ctm = scope.saved.state.ctm;
            now_.is_active = scope.saved.is_active;
            if (!scopes_.empty()) std::ranges::move(scope.shadowed, std::back_inserter(scopes_.back().shadowed));
            return;
        }
        now_ = scope.saved;
        attributes_.resize(now_.attributes);
        for (auto old = scope.shadowed.rbegin(); old != scope.shadowed.rend(); ++old)
            visible_[old->first] = old->second;
    }

    /// Returns whether it was a directive of that sort.
    bool change_state(const Directive& directive) {
        const std::string& name = directive.name;
        GraphicsState& state = now_.state;
        if (name == "ReverseOrientation") {
            state.is_reversed = !state.is_reversed;
        } else if (name == "MediumInterface") {
            state.media = &directive;
        } else if (name == "NamedMaterial") {
            state.material = meant("material", directive.type());
            state.named_material = state.material == nullptr ? &directive : nullptr;
        } else if (name == "CoordinateSystem") {
            systems_[directive.type()] = state.ctm;
        } else if (name == "CoordSysTransform") {
            if (!systems_.contains(directive.type())) directive.fail("there is no such coordinate system");
            state.ctm = systems_[directive.type()];
        } else if (name == "ActiveTransform") {
            const std::string& which = directive.type();
            if (which != "All" && which != "StartTime" && which != "EndTime")
                directive.fail("it should be All, StartTime or EndTime");
            now_.is_active = {which != "EndTime", which != "StartTime"};
        } else if (name == "TransformTimes") {
            entities_.transform_times = {directive.numbers[0], directive.numbers[1]};
        } else if (name == "Attribute") {
            if (std::ranges::count(split("shape light material medium texture", " "), directive.type()) == 0)
                directive.fail("it should be shape, light, material, medium or texture");
            attributes_.push_back(&directive);
            now_.attributes = attributes_.size();
        } else if (name == "ColorSpace") {
            if (directive.type() != "srgb")
                diagnostics_.report_unknown(
                    directive.where, "pbrt's " + directive.label() + " is not supported by Nacre, which has only srgb");
        } else if (name == "Option") {
            for (const Parameter& option : directive.parameters)
                diagnostics_.warn(option.where, "the Option '" + option.name + "' is ignored");
        } else {
            return name == "Accelerator";
        }
        return true;
    }

    const Entity* meant(std::string_view kind, const std::string& name) const {
        const auto found = visible_.find(Entities::key_of(kind, name));
        return found == visible_.end() ? nullptr : found->second;
    }

    void give_name(std::string_view kind, const Entity& entity) {
        const std::string key = Entities::key_of(kind, entity.directive->strings[0]);
        if (entities_.version == 4 && visible_.contains(key)) entity.directive->fail("it is defined twice");
        if (entities_.version == 3 && !scopes_.empty()) scopes_.back().shadowed.emplace_back(key, visible_[key]);
        visible_[key] = entities_.named[key] = &entity;
    }

    void complete(Directive& directive) const {
        const std::string name = lower_case(directive.name);
        for (auto attribute = attributes_.rbegin(); attribute != attributes_.rend(); ++attribute) {
            if (name.find((*attribute)->type()) == std::string::npos) continue;
            for (Parameter fallback : (*attribute)->parameters) {
                fallback.is_used = true;
                if (std::ranges::count(directive.parameters, fallback.name, &Parameter::name) == 0)
                    directive.parameters.push_back(std::move(fallback));
            }
        }
        for (Parameter& parameter : directive.parameters) {
            if (parameter.strings.size() != 1) continue;
            if (parameter.name.starts_with("namedmaterial")) parameter.meant = meant("material", parameter.strings[0]);
            if (parameter.type != "texture") continue;
            const Entity* number = meant("float texture", parameter.strings[0]);
            const Entity* colour = meant("spectrum texture", parameter.strings[0]);
            if (number == nullptr || colour == nullptr) parameter.meant = number != nullptr ? number : colour;
        }
    }

    void define(Directive& directive) {
        const std::string& name = directive.name;
        const bool is_setting =
            name == "Camera" || name == "Film" || name == "PixelFilter" || name == "Sampler" || name == "Integrator";
        if (is_setting == is_in_world_ && name != "MakeNamedMedium")
            directive.fail(is_setting ? "it belongs before WorldBegin" : "it belongs after WorldBegin");
        complete(directive);
        const Entity& entity = entities_.all.emplace_back(Entity{&directive, now_.state});
        if (is_setting) entities_.settings[name] = &entity;
        if (name == "Camera") {
            if (!is_invertible(now_.state.ctm[0]) || !is_invertible(now_.state.ctm[1]))
                directive.fail("its transform flattens space");
            systems_["camera"] = {now_.state.ctm[0].inverse(), now_.state.ctm[1].inverse()};
        }
        if (name == "Material") std::tie(now_.state.material, now_.state.named_material) = std::pair(&entity, nullptr);
        if (name == "AreaLightSource") now_.state.area_light = &entity;
        if (name == "LightSource") entities_.lights.push_back(&entity);
        if (name == "MakeNamedMaterial") give_name("material", entity);
        if (name == "MakeNamedMedium") give_name("medium", entity);
        if (name == "Texture") {
            const std::string& kind = directive.strings[1];
            if (kind != "float" && kind != "spectrum" && kind != "color")
                directive.fail("its second word should be float or spectrum");
            give_name(kind == "float" ? "float texture" : "spectrum texture", entity);
        }
        if (name == "ObjectInstance" && now_.object != nullptr) directive.fail("an object cannot hold an instance");
        if (name == "Shape" || name == "ObjectInstance")
            (now_.object != nullptr ? *now_.object : entities_.shapes).push_back(&entity);
    }

    Diagnostics& diagnostics_;
    Entities entities_;
    Current now_;
    std::vector<Scope> scopes_;
    std::vector<const Directive*> attributes_;
    std::map<std::string, const Entity*> visible_;
    std::map<std::string, std::array<Transform, 2>> systems_;
    bool is_in_world_ = false;
};

}  // namespace

Entities gather_entities(std::deque<Directive>& directives, int version, Diagnostics& diagnostics) {
    Gatherer gatherer(version, diagnostics);
    for (Directive& directive : directives) gatherer.follow(directive);
    if (!gatherer.has_world()) throw InputError("it has no WorldBegin; is it a part that another file includes?");
    return gatherer.finish();
}

}  // namespace nacre::pbrt
