#include "io/pbrt/media.h"

#include <fmt/format.h>

#include "io/pbrt/spectra.h"

namespace nacre::pbrt {
namespace {

std::array<Colour, 2> coefficients_of(const Directive& directive, bool is_milk, const Context& context) {
    return {colour_of(directive, "sigma_a", is_milk ? Spectrum(0.0011f, 0.0024f, 0.014f) : 1, context),
            colour_of(directive, "sigma_s", is_milk ? Spectrum(2.55f, 3.21f, 3.77f) : 1, context)};
}

Draft medium_of(const Directive& directive, const std::string& type) {
    Draft medium("medium", type, directive.where);
    if (const double g = directive.number("g", 0); g != 0)
        medium.hold(Draft("phase", "hg", directive.where).set("g", g));
    return medium.set("scale", directive.number("scale", 1));
}

class Grid {
public:
    explicit Grid(const Entity& medium) : directive_(*medium.directive) {
        for (const char* axis : {"nz", "ny", "nx"}) shape_.push_back(directive_.integer(axis, 1, 1, 1 << 16));
        const Vec3d corner = directive_.vector("p0", {});
        to_world_ = medium.state.ctm[0] * translation(corner) * scaling(directive_.vector("p1", {1, 1, 1}) - corner);
    }

    size_t cells() const { return shape_[0] * shape_[1] * shape_[2]; }

    std::span<const double> values(std::string_view name, size_t channels) const {
        const std::span<const double> given = directive_.required_list(name, channels);
        if (given.size() != cells() * channels)
            directive_.fail(*directive_.find(name), fmt::format("has {} values, and nx, ny and nz make {} cells",
                                                                given.size() / channels, cells()));
        return given;
    }

    Draft volume(size_t channels, const std::function<double(size_t cell, int channel)>& value) const {
        std::vector<float> voxels(cells() * channels);
        for (size_t i = 0; i < voxels.size(); ++i)
            voxels[i] = static_cast<float>(value(i / channels, static_cast<int>(i % channels)));
        std::vector<size_t> shape = shape_;
        shape.push_back(channels);
        return Draft("volume", "gridvolume", directive_.where)
            .set_array("filename", std::make_shared<const memory::Array>(shape, std::move(voxels)))
            .set("to_world", to_world_);
    }

private:
    const Directive& directive_;
    std::vector<size_t> shape_;
    Transform to_world_;
};

Draft uniform_grid(const Entity& entity, const Context& context) {
    const Grid grid(entity);
    const std::span<const double> density = grid.values("density", 1);
    const auto [absorption, scattering] = coefficients_of(*entity.directive, context.is_v3(), context);
    const Spectrum sigma_t = absorption.reflectance() + scattering.reflectance();
    return medium_of(*entity.directive, "heterogeneous")
        .set("albedo", min(scattering.reflectance() / max(sigma_t, 1e-30f), 1))
        .hold(grid.volume(sigma_t == sigma_t[0] ? 1 : 3,
                          [&](size_t cell, int channel) { return density[cell] * sigma_t[channel]; }),
              "sigma_t");
}

Draft rgb_grid(const Entity& entity) {
    const Grid grid(entity);
    const auto values = [&](std::string_view name) {
        return entity.directive->find(name) != nullptr ? grid.values(name, 3) : std::span<const double>{};
    };
    const std::array given{values("sigma_a"), values("sigma_s")};
    if (given[0].empty() && given[1].empty()) entity.directive->fail("it needs 'sigma_a' or 'sigma_s'");
    const auto at = [&](size_t which, size_t cell, int channel) {
        return given[which].empty() ? 1 : given[which][3 * cell + channel];
    };
    const auto sigma_t = [&](size_t cell, int channel) { return at(0, cell, channel) + at(1, cell, channel); };
    return medium_of(*entity.directive, "heterogeneous")
        .hold(grid.volume(3, sigma_t), "sigma_t")
        .hold(
            grid.volume(3, [&](size_t cell,
                               int channel) { return at(1, cell, channel) / std::max(sigma_t(cell, channel), 1e-30); }),
            "albedo");
}

NodePtr translate(const Entity& entity, const Context& context) {
    const Directive& directive = *entity.directive;
    const std::string type = directive.required_text("type");
    if (type == "uniformgrid" || type == "heterogeneous") return uniform_grid(entity, context);
    if (type == "rgbgrid") return rgb_grid(entity);
    if (type != "homogeneous") {
        context.report_unsupported(directive, "the medium '" + type + "'");
        return nullptr;
    }
    Draft medium = homogeneous_medium(directive, directive.text("preset"), context.is_v3(), context);
    if (directive.find("Le") != nullptr)
        emission_of(directive, "Le", context, "Lescale").paint(directive.where).apply_to(medium, "emission");
    return medium;
}

}  // namespace

Draft homogeneous_medium(const Directive& directive, const std::string& preset, bool is_milk, const Context& context) {
    Draft medium = medium_of(directive, "homogeneous");
    const auto [absorption, scattering] = coefficients_of(directive, is_milk, context);
    if (!preset.empty()) return medium.set("material", preset);
    absorption.paint(directive.where).apply_to(medium, "sigma_a");
    scattering.paint(directive.where).apply_to(medium, "sigma_s");
    return medium;
}

NodePtr Media::named(const std::string& name, const Directive& use) {
    if (name.empty()) return nullptr;
    const Entity& entity = context_.find("medium", name, use.where);
    if (!context_.has_media) {
        context_.warn(use, "media are left out, as pbrt's integrator here ignores them; its 'volpath' does not");
        return nullptr;
    }
    return context_.once(known_, entity, [&] {
        const NodePtr medium = translate(entity, context_);
        if (medium != nullptr) medium->id = name;
        context_.finish(*entity.directive);
        return medium;
    });
}

}  // namespace nacre::pbrt
