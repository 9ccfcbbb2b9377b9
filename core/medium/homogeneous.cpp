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
        const spectral::Curve* sigma_a_curve = nullptr;
        const spectral::Curve* sigma_s_curve = nullptr;
        /// Whether the scene gives those two in place of the extinction and the albedo.
        bool has_parts = false;

        void declare(Parameters& parameters) {
            Medium::Settings::declare(parameters);
            parameters
                .add(sigma_a, "sigma_a", "the absorption; with sigma_s, it replaces sigma_t and albedo", at_least(0))
                .keep_curve(sigma_a_curve);
            parameters.add(sigma_s, "sigma_s", "the scattering", at_least(0)).keep_curve(sigma_s_curve);
            parameters.add(material, "material", "a measured one, such as skin1, marble or wholemilk, in millimetres");
        }
    };

    Homogeneous(const Settings& settings, Builder& builder, const Node& node)
        : Homogeneous(resolved(settings, builder, node), phase_of(settings, builder)) {
        const bool is_pure = settings_.sigma_t.largest() > 8 * settings_.sigma_t.smallest();
        if (!builder.is_spectral() || settings_.has_parts || settings_.curves.sigma_t != nullptr || !is_pure) return;
        builder.diagnostics().warn(node.where, node.label() +
                                                   ": as in Mitsuba, the smooth spectrum of so pure a 'sigma_t' is "
                                                   "darker than its RGB; a 'sigma_a' keeps its clear channel clear");
    }

private:
    Homogeneous(const Settings& settings, const PhaseFunction* phase) : Medium(settings, phase), settings_(settings) {}

    Coefficients spectral_coefficients(const spectral::Wavelengths& wavelengths) const override {
        Coefficients lifted = Medium::spectral_coefficients(wavelengths);
        if (!settings_.has_parts) return lifted;
        const auto part = [&](Spectrum rgb, const spectral::Curve* curve, spectral::SpectrumType type) {
            return min(lift(rgb, curve, type, wavelengths) * settings_.scale, 1e18f);
        };
        lifted.sigma_s = part(settings_.sigma_s, settings_.sigma_s_curve, spectral::SpectrumType::unbounded);
        lifted.sigma_t =
            part(settings_.sigma_a, settings_.sigma_a_curve, spectral::SpectrumType::absorption) + lifted.sigma_s;
        return lifted;
    }

    /// Brings each way of giving the coefficients to an extinction and an albedo.
    static Settings resolved(Settings settings, Builder& builder, const Node& node) {
        const std::map<std::string_view, std::pair<Spectrum*, const spectral::Curve**>> fields{
            {"sigma_t", {&settings.sigma_t, &settings.curves.sigma_t}},
            {"albedo", {&settings.albedo, &settings.curves.albedo}},
            {"emission", {&settings.emission, &settings.curves.emission}}};
        for (const auto& [name, volume] : named_volumes(node, builder, {"sigma_t", "albedo", "emission"})) {
            if (volume->grid() != nullptr) throw InputError("a grid belongs in a medium 'heterogeneous'");
            *fields.at(name).first = volume->mean();
            *fields.at(name).second = volume->curve();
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
            return settings;
        }
        settings.sigma_t = settings.sigma_a + settings.sigma_s;
        settings.albedo = settings.sigma_s / max(settings.sigma_t, 1e-30f);
        settings.has_parts = true;
        return settings;
    }

    Settings settings_;
};

const Registration<Homogeneous> registration("homogeneous", "fog, milk or tinted glass: the same everywhere");

}  // namespace
}  // namespace nacre::media
