#include "core/geometry/motion.h"

#include "core/math/scalar.h"
#include "core/scene/coercion.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Keyframe final : public SceneObject {
public:
    static constexpr std::string_view kind = "keyframe";

    struct Settings {
        float time = 0;
        Transform to_world;

        void declare(Parameters& parameters) {
            parameters.add(time, "time", "on the clock of the sensor's shutter").required();
            parameters.add(to_world, "to_world", "replaces its parent's at that time");
        }
    };

    explicit Keyframe(const Settings& given) : settings(given) {
        if (!is_invertible(given.to_world)) throw InputError("its transform flattens space");
    }

    Settings settings;
};

const Registration<Keyframe> registration("transform",
                                          "one placement of a moving shape, light or sensor; <animation> makes these");

template <class T>
Affine<T> blend(const Affine<T>& from, const Affine<T>& to, T share) {
    return {mix(from.x, to.x, share), mix(from.y, to.y, share), mix(from.z, to.z, share),
            mix(from.origin, to.origin, share)};
}

/// The orthogonal factor of the polar decomposition, by Higham's iteration.
Transform turn_in(Transform map) {
    map.origin = {};
    for (int step = 0; step < 64; ++step) {
        const Transform inverse = map.inverse();
        map = blend(
            map,
            Transform{inverse.transposed({1, 0, 0}), inverse.transposed({0, 1, 0}), inverse.transposed({0, 0, 1}), {}},
            0.5);
    }
    return map;
}

Transform share_of_rotation(const Transform& turn, double share) {
    const Vec3d sines = Vec3d{turn.y.z - turn.z.y, turn.z.x - turn.x.z, turn.x.y - turn.y.x} / 2;
    const double cosine = (turn.x.x + turn.y.y + turn.z.z - 1) / 2;
    if (cosine < -1 + 1e-9)
        throw InputError(
            "two of its keyframes are half a turn apart, so it could turn either way; add one between them");
    return rotation(normalize_or(sines, {0, 0, 1}), share * std::atan2(length(sines), cosine) / radians(1));
}

Transform between(const Transform& from, const Transform& to, double share) {
    if (from.mirrors() != to.mirrors()) throw InputError("one of its keyframes mirrors it, and the next does not");
    const Transform first = turn_in(from);
    const Transform last = turn_in(to);
    Transform result = share_of_rotation(last * first.inverse(), share) * first *
                       blend(first.inverse() * from, last.inverse() * to, share);
    result.origin = mix(from.origin, to.origin, share);
    return result;
}

Transform placement_at(const std::vector<Keyframe::Settings>& keys, double time) {
    const auto next = std::ranges::upper_bound(keys, time, {}, &Keyframe::Settings::time);
    if (next == keys.begin()) return next->to_world;
    const auto last = std::prev(next);
    if (next == keys.end()) return last->to_world;
    return between(last->to_world, next->to_world, (time - last->time) / (next->time - last->time));
}

/// Whether one straight step is exact.
bool only_slides(const std::vector<Keyframe::Settings>& keys, Shutter shutter) {
    const Transform& first = keys.front().to_world;
    return std::ranges::all_of(keys, [&](const Keyframe::Settings& key) {
        const Transform& map = key.to_world;
        return map.x == first.x && map.y == first.y && map.z == first.z &&
               (key.time <= shutter.open || key.time >= shutter.close);
    });
}

}  // namespace

void declare_keyframes(Parameters& parameters, Nodes& keyframes) {
    parameters.nested(keyframes, Keyframe::kind, "make it move", at_least(0));
}

std::optional<Motion> Motion::of(const Node& node, Shutter shutter, Builder& builder) {
    std::vector<Keyframe::Settings> keys;
    for (const NodePtr& child : node.children_of_kind(Keyframe::kind)) {
        const Keyframe::Settings& key = builder.build<Keyframe>(*child).settings;
        if (!keys.empty() && key.time <= keys.back().time)
            throw InputError(child->where, "the keyframes' times must rise");
        keys.push_back(key);
    }
    if (keys.empty()) return std::nullopt;

    return blame(node.where, node.label(), [&] {
        const Property* given = node.find("to_world");
        const Transform rest = given != nullptr ? as_transform(given->value) : Transform{};
        if (!is_invertible(rest)) throw InputError("its transform flattens it, so it cannot move");
        // Embree's limit. A full turn then strays from its circle by 3e-4 of the radius.
        constexpr int most_steps = 128;
        const int steps = shutter.open == shutter.close || only_slides(keys, shutter) ? 1 : most_steps;
        Motion motion;
        for (int step = 0; step <= steps; ++step) {
            const double time = mix<double>(shutter.open, shutter.close, static_cast<double>(step) / steps);
            motion.steps_.emplace_back(placement_at(keys, time) * rest.inverse());
        }
        return motion;
    });
}

Affine<float> Motion::at(float time) const {
    const float position = time * static_cast<float>(steps_.size() - 1);
    const size_t step = std::min(static_cast<size_t>(position), steps_.size() - 2);
    return blend(steps_[step], steps_[step + 1], position - static_cast<float>(step));
}

Motion Motion::after(const Affine<float>& first) const {
    Motion whole = *this;
    for (Affine<float>& step : whole.steps_) step = step * first;
    return whole;
}

bool Motion::is_rigid() const {
    return std::ranges::all_of(steps_, [](const Affine<float>& step) {
        return is_similarity(Transform(step), 1e-3) && std::abs(step.determinant() - 1) < 1e-3f;
    });
}

}  // namespace nacre
