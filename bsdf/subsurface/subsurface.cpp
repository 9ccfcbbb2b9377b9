#include "bsdf/subsurface/subsurface.h"

#include <fmt/format.h>

#include "bsdf/btdf/dielectric_settings.h"
#include "core/texture/constant_texture.h"

namespace nacre::media {
using spectral::SpectrumType;

namespace {

const Material& boundary_of(const Subsurface::Settings& settings, Builder& builder, const Node& node) {
    if (!settings.boundary.empty()) {
        if (node.find("int_ior") != nullptr || node.find("alpha") != nullptr)
            throw InputError("the bsdf that it holds is its boundary, so 'int_ior' and 'alpha' belong there");
        const auto& given = builder.build<Material>(*settings.boundary[0]);
        require_no_medium(given, *settings.boundary[0]);
        if (!has(given.typical().lobes(), Lobe::transmission)) throw InputError("its boundary lets no light in");
        return given;
    }
    const bool is_measured = !settings.material.empty() && node.find("int_ior") == nullptr;
    const double ior = is_measured ? named_medium(settings.material).ior : settings.int_ior;
    const NodePtr glass = make_node("bsdf", settings.alpha > 0 ? "roughdielectric" : "dielectric", node.where);
    glass->set("int_ior", ior, node.where);
    if (settings.alpha > 0) glass->set("alpha", double{settings.alpha}, node.where);
    return builder.build<Material>(*glass);
}

const Registration<Subsurface> registration("subsurface",
                                            "skin, wax or jade: fills its shape with a medium of this colour",
                                            {.isotropic = false, .delta = true});

}  // namespace

void Subsurface::Settings::declare(Parameters& parameters) {
    parameters
        .add(color, "color", "the share of entering light that a thick piece gives back; 0.8 if left out", unit_range)
        .read_spectrally();
    parameters
        .add(mean_free_path, "mean_free_path", "how far light goes between collisions; 1 if left out", {1e-9, 1e9})
        .read_spectrally();
    parameters.add(material, "material", "a measured one in place of those two, such as skin1, in millimetres");
    parameters.add(scale, "scale", "multiplies the mean free path", {1e-9, 1e9}).constant();
    parameters.add(g, "g", "the mean cosine of the scattering", {-0.95, 0.95}).constant();
    parameters.add(int_ior, "int_ior", "the index inside; a measured material has its own", {1, 4})
        .named(named_indices())
        .constant();
    parameters.add(alpha, "alpha", "the boundary's roughness; at 0 no point or directional light gets in", unit_range)
        .constant();
    parameters.nested(boundary, kind, "a boundary of your own, in place of int_ior and alpha", {0, 1});
}

Subsurface::Subsurface(const Settings& settings, Builder& builder, const Node& node)
    : settings_(settings),
      boundary_(boundary_of(settings, builder, node)),
      packed_boundary_(PackedMaterial::of(boundary_)),
      phase_(settings.g),
      warn_([&builder, &node](const std::string& cause) {
          builder.diagnostics().warn(node.where, node.label() + ": " + cause);
      }) {
    if (!settings.material.empty()) {
        named_ = &named_medium(settings.material);
        if (settings.color != nullptr || settings.mean_free_path != nullptr || settings.g != 0)
            throw InputError("a measured 'material' has its own color, mean_free_path and g");
    }
    if (settings.color == nullptr) settings_.color = &builder.keep<ConstantTexture>(0.8f);
    if (settings.mean_free_path == nullptr) settings_.mean_free_path = &builder.keep<ConstantTexture>(1.f);
    typical_ = &boundary_.typical();
    is_constant_ = boundary_.is_constant() && boundary_.follows_wavelengths() == builder.is_spectral();
    emits_ = boundary_.emits();
    follows_wavelengths_ = true;
    disperses_ = boundary_.disperses();
    detail_ = boundary_.detail();
    is_whole_ = packed_boundary_ != nullptr;
    for (const Texture* texture : {settings_.color, settings_.mean_free_path}) {
        is_textured_ = is_textured_ || !texture->is_constant();
        detail_.uv = detail_.uv || (!texture->is_constant() && texture->needs_uv());
    }
}

std::vector<const Node*> Subsurface::nodes_in(const Node& bsdf, Builder& builder) {
    std::vector<const Node*> nodes{&bsdf};
    for (const NodePtr& part : descendants(bsdf)) nodes.push_back(part.get());
    std::erase_if(nodes, [&](const Node* node) {
        return dynamic_cast<const Subsurface*>(&builder.build_object(*node)) == nullptr;
    });
    return nodes;
}

const Medium& Subsurface::typical_medium() const {
    std::call_once(is_prepared_, [&] {
        if (named_ == nullptr) {
            typical().anticipate({});
            const float brightest = inversion_.emplace(typical(), phase_).brightest();
            if (settings_.color->mean().largest() > 1.03f * brightest)
                warn_(fmt::format("its rough boundary loses light, so its color can be at most {:.2f}", brightest));
        }
        typical_medium_.emplace(*this);
    });
    return *typical_medium_;
}

Medium::Settings Subsurface::typical_settings(const spectral::Wavelengths& wavelengths) const {
    if (named_ == nullptr) {
        return medium_for(settings_.color->spectral_mean(SpectrumType::albedo, wavelengths),
                          settings_.mean_free_path->spectral_mean(SpectrumType::unbounded, wavelengths), wavelengths);
    }
    const Spectrum sigma_s = lift(named_->sigma_s, SpectrumType::unbounded, wavelengths);
    const Spectrum sigma_t = lift(named_->sigma_a, SpectrumType::absorption, wavelengths) + sigma_s;
    return {sigma_t, 1 / settings_.scale, sigma_s / sigma_t};
}

Medium::Settings Subsurface::medium_at(const Surface& surface) const {
    return medium_for(settings_.color->spectral_colour(surface, SpectrumType::albedo),
                      settings_.mean_free_path->spectral_colour(surface, SpectrumType::unbounded), surface.wavelengths);
}

Medium::Settings Subsurface::medium_for(Spectrum color, Spectrum mean_free_path,
                                        const spectral::Wavelengths& wavelengths) const {
    // Where a texture is black, the shortest walks must still be longer than a ray's offset from the surface.
    const Spectrum shortest =
        max(0.01f * settings_.mean_free_path->spectral_mean(SpectrumType::unbounded, wavelengths), 1e-9f);
    return {.sigma_t = 1 / max(mean_free_path, shortest),
            .scale = 1 / settings_.scale,
            .albedo = color.map([&](float channel) { return inversion_->albedo_for(channel); })};
}

}  // namespace nacre::media
