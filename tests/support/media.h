// Media and volumes written in place.

#pragma once

#include "tests/support/scenes.h"

namespace nacre::test {

/// Writes "TYPE[:KEY=VALUE...]" as an element of this kind.
inline std::string element(const std::string& kind, const std::string& name, const std::string& spec,
                           const std::string& nested = "") {
    const std::string plain = bsdf(spec, nested);
    const size_t start = std::string_view("<bsdf").size();
    const size_t end = plain.rfind("</bsdf>");
    return fmt::format("<{0}{1}{2}</{0}>", kind, name.empty() ? "" : " name=\"" + name + "\"",
                       plain.substr(start, end - start));
}

inline std::string fog(const std::string& options, const std::string& nested = "",
                       const std::string& side = "interior") {
    return element("medium", side, "homogeneous:" + options, nested);
}

inline std::string smoke(const std::string& options, const std::string& nested) {
    return element("medium", "interior", "heterogeneous:" + options, nested);
}

inline std::string grid(const std::string& name, const std::string& file, const std::string& steps = "") {
    return element("volume", name, "gridvolume:filename=" + file,
                   R"(<transform name="to_world">)" + steps + "</transform>");
}

/// This takes a grid from the unit cube to a `cube`.
inline const std::string filling_cube = R"(<scale value="2"/><translate value="-1"/>)";

inline std::string camera_in(const std::string& medium, std::string sensor) {
    return sensor.insert(sensor.rfind("</sensor>"), medium);
}

/// Gives the mean colour of a scene whose shadow rays cross boundaries.
inline Spectrum colour_of(const std::string& elements, const std::string& integrator, uint32_t samples,
                          const Folder& folder = Folder()) {
    const FilmState film =
        TestScene(R"(<integrator type="volpath"/>)" + elements, {.integrator = integrator}, folder).render(samples);
    CHECK(film.invalid_samples() == 0);
    const Picture picture = film.picture();
    Spectrum sum;
    for (const Spectrum& pixel : picture.pixels) sum += pixel;
    return sum / static_cast<float>(picture.pixels.size());
}

inline void check_colour(Spectrum found, Spectrum expected, double tolerance) {
    for (int channel = 0; channel < Spectrum::channels; ++channel)
        CHECK(found[channel] == near(expected[channel], tolerance));
}

}  // namespace nacre::test
