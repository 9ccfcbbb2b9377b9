// The table of plugins. Each adds itself as its file is loaded: see registration.h.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "core/scene/parameters.h"
#include "core/scene/scene_object.h"

namespace nacre {

class Builder;

/// Every plugin's file holds this text, which is read before any of its code runs. The number rises with any change
/// to the layout of a class in these headers.
[[gnu::used]] static const std::array<char, 20> interface_marker{"NACRE_INTERFACE=6;"};

/// What a BSDF claims about itself. The tests hold it to these claims.
struct Traits {
    /// f(wo, wi) = f(wi, wo), allowing for the indices on the two sides of a refraction.
    bool reciprocal = true;
    /// Never scatters more than it receives, with its parameters in range.
    bool conserving = true;
    /// Unchanged by turning about the normal, whatever its parameters. Such a model is given arbitrary tangents.
    bool isotropic = true;
    /// May have a mirror or clear lobe.
    bool delta = false;
    /// Its value is a random estimate, and its pdf only approximate. Of an integrator: its samples do not repeat.
    bool stochastic = false;
    /// Has a counterpart in nature, so that light can be followed through it from either end.
    bool physical = true;
    /// Sends each wavelength its own way, and so works for the hero alone. A path drops the others as it meets it.
    bool dispersive = false;
    /// Scatters all that it receives when its colours are white, and so vanishes in a furnace.
    bool lossless = false;
};

/// A parameter as the reference pages show it.
struct ParameterSummary {
    std::string name;
    std::string type;
    /// The default; or "required"; or the name of the parameter that stands in; or empty.
    std::string default_text;
    Range range;
    std::string help;
    bool required;
    /// Whether a BSDF takes a texture for it.
    bool texturable;
};

std::vector<ParameterSummary> summarize(const Parameters& parameters);

struct Plugin {
    std::string_view kind;
    std::string_view name;
    std::string_view help;
    Traits traits;
    std::vector<ParameterSummary> (*parameters)();
    std::unique_ptr<const SceneObject> (*create)(const Node&, Builder&);
    /// The file of an outside plugin, and a hash of it.
    std::string library;
    std::string library_hash;
    /// Whether this outside plugin has replaced a built-in of its name.
    bool shadows_built_in = false;
};

void register_plugin(const Plugin& plugin);

/// Runs `load`, and marks what it registers as coming from that file. Throws an InputError if that is nothing, or a
/// name that is taken. A name that a built-in took after the first release is not: the outside plugin replaces it.
void register_library(const std::string& file, const std::string& hash, const std::function<void()>& load);

/// Throws an InputError that gives the nearest known name, or says that only Mitsuba has this one.
const Plugin& find_plugin(std::string_view kind, std::string_view name);

bool is_registered(std::string_view kind, std::string_view name);

/// They come in alphabetical order.
std::vector<const Plugin*> plugins_of_kind(std::string_view kind);

}  // namespace nacre
