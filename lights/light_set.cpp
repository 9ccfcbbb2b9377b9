#include "lights/light_set.h"

#include <array>

namespace nacre {

LightSet::LightSet(std::vector<Source> sources, const Bounds& world) {
    // The power of a light at infinity grows with the scene's bounds, not with what is seen, so it cannot be compared
    // with a lamp's. The two classes get equal shares instead.
    const auto class_of = [](const WeightedSource& source) { return source.parts.front()->bounds() ? 0 : 1; };
    std::array<double, 2> class_power{};
    for (Source& parts : sources) {
        std::vector<float> powers;
        powers.reserve(parts.size());
        for (const Light* light : parts) powers.push_back(light->power(world));
        const WeightedSource& source = sources_.emplace_back(WeightedSource{std::move(parts), Distribution(powers)});
        class_power[class_of(source)] += source.by_power.total();
    }
    std::vector<float> shares;
    for (const WeightedSource& source : sources_) {
        const double power = source.by_power.total();
        shares.push_back(power > 0 ? static_cast<float>(power / class_power[class_of(source)]) : 0);
    }
    by_source_ = Distribution(shares);
}

}  // namespace nacre
