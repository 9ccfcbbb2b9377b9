// pbrt's shapes as bare nodes, with no place and no material.
#pragma once

#include "io/course/draft.h"
#include "io/pbrt/directive.h"

namespace nacre::pbrt {

struct Geometry {
    Draft node;
    /// It acts before the current transform.
    Transform placement{};
    /// This is that of each piece that pbrt makes a lamp of, if they are all alike.
    std::optional<double> area{};
    /// A mirror turns pbrt's quadrics inside out, and not its meshes.
    bool is_quadric = false;
};

/// `is_textured` says that the uvs matter, and `is_lamp` that it glows. Each gives nothing for a type that it lacks.
std::optional<Geometry> read_quadric(const Directive& shape, bool is_textured, bool is_lamp);
std::optional<Geometry> read_mesh(const Directive& shape, bool is_textured);

/// One cubic Bézier segment has x, y, z and a radius for each of four points.
std::vector<float> read_curve(const Directive& shape);
/// A curve of the type "ribbon" is flat, and faces along its own normals.
Geometry read_ribbon(const Directive& shape);

}  // namespace nacre::pbrt
