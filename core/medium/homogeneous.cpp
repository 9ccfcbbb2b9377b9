#include "core/medium/medium.h"
#include "core/medium/named_media.h"
#include "core/medium/named_volumes.h"
#include "core/scene/registration.h"

namespace nacre::media {
namespace {

class Homogeneous final : public Medium {
public:
    struct Settings : Medium::Settings {
        Spectrum sigma_a;
        Spectrum sigma_s;
        std::string_view material;

        void declare(Parameters& parameters) {
            Medium::Settings::declare(parameters);
            parameters.add(sigma_a, "sigma_a", "the absorption; with sigma_s, it replaces sigma_t and albedo",
                           at_least(0));
            parameters.add(sigma_s, "sigma_s", "the scattering", at_least(0));
            parameters.add(material, "material", "a measured one, such as skin1, marble or wholemilk, in millimetres");
        }
    };

    Homogeneous(const Settings& settings, Builder& builder, const Node& node)
        : Medium(resolved(settings, builder, node), phase_of(settings, builder)) {}

private:
    /// Brings each way of giving the coefficients to an extinction and an albedo.
    static Medium::Settings resolved(Settings settings, Builder& builder, const Node& node) {
        const std::map<std::string_view, Spectrum*> fields{
            {"sigma_t", &settings.sigma_t}, {"albedo", &settings.albedo}, {"emission", &settings.emission}};
        for (const auto& [name, volume] : named_volumes(node, builder, {"sigma_t", "albedo", "emission"})) {
            if (volume->grid() != nullptr) throw InputError("a grid belongs in a medium 'heterogeneous'");
            *fields.at(name) = volume->mean();
        }
        const auto is_given = [&](std::string_view name) {
            return node.find(name) != nullptr || std::ranges::count(node.children, name, &Child::name) > 0;
        };
        const int ways = (is_given("sigma_t") || is_given("albedo") ? 1 : 0) +
                         (is_given("sigma_a") || is_given("sigma_s") ? 1 : 0) + (is_given("material") ? 1 : 0);
        if (ways > 1)
            throw InputError("give sigma_t and albedo, or sigma_a and sigma_s, or a material, but no mixture");
        if (is_given("material")) {
            const NamedMedium& named = named_medium(settings.material);
            settings.sigma_a = named.sigma_a;
            settings.sigma_s = named.sigma_s;
        } else if (!is_given("sigma_a") && !is_given("sigma_s")) {
            return static_cast<const Medium::Settings&>(settings);
        }
        settings.sigma_t = settings.sigma_a + settings.sigma_s;
        settings.albedo = settings.sigma_s / max(settings.sigma_t, 1e-30f);
        return static_cast<const Medium::Settings&>(settings);
    }
};

const Registration<Homogeneous> registration("homogeneous", "fog, milk or tinted glass: the same everywhere");

}  // namespace
}  // namespace nacre::media
