// Small scenes written in place, and what they render to.

#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "app/job/loaded_scene.h"
#include "core/film/film_state.h"
#include "tests/support/folder.h"

namespace nacre::test {

/// A number that compares equal within a relative tolerance.
inline doctest::Approx near(double value, double tolerance) {
    return doctest::Approx(value).epsilon(tolerance).scale(1e-6);
}

/// "TYPE[:KEY=VALUE...]" as a <bsdf> element, which holds `nested`.
std::string bsdf(const std::string& spec, const std::string& nested = "");

/// A shape in a transform made of `steps`, which holds `contents`.
std::string shape(const std::string& type, const std::string& steps, const std::string& contents);

std::string glow(double radiance);
inline const std::string white_sky = R"(<emitter type="constant"/>)";

/// An orthographic camera of 8 x 8 pixels, which sees a square of this width around `target`.
std::string camera(const Vec3d& origin, const Vec3d& target, double width = 1e-3);

/// The elements of a scene, loaded from a file in `folder`.
class TestScene {
public:
    explicit TestScene(const std::string& elements, SceneOptions options = {}, const Folder& folder = Folder());

    const Scene& scene() const { return loaded_.scene(); }
    LoadedScene& loaded() { return loaded_; }
    FilmState render(uint32_t samples, int threads = 0) const;
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    std::vector<std::string> warnings_;
    Diagnostics diagnostics_{[this](const std::string& text) { warnings_.push_back(text); }};
    LoadedScene loaded_;
};

/// Over all pixels and channels.
double mean_of(const Picture& picture);

/// The mean of the scene's picture under an integrator.
double brightness(const std::string& elements, const std::string& integrator, uint32_t samples);

/// The message of the InputError that `action` throws; empty if it throws none.
std::string refusal(const std::function<void()>& action);

inline bool mentions(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace nacre::test
