#pragma once

#include "core/math/bounds.h"
#include "io/gltf/accessors.h"
#include "io/gltf/materials.h"

namespace nacre::gltf {

struct Pose {
    /// There is one for each morph target, or none.
    std::vector<double> weights;
    /// Each takes the mesh as it was bound to where one joint has it in the world.
    std::vector<Transform> joints;
    /// It stands for the joints in a fingerprint.
    std::string recipe;
};

struct Mesh {
    /// There is one for each primitive that is drawn.
    std::vector<Draft> shapes;
    Bounds bounds;
    bool glows = false;
};

class Meshes {
public:
    Meshes(Accessors& accessors, bool solid_glass)
        : accessors_(accessors), textures_(accessors.buffers()), solid_glass_(solid_glass) {}

    Mesh read(const Json& mesh, const Pose& pose);

private:
    void add_primitive(const Json& primitive, const Pose& pose, Mesh& mesh);
    const Material& material_of(const Json& primitive, size_t color_channels);

    Accessors& accessors_;
    Textures textures_;
    bool solid_glass_;

    std::map<std::pair<size_t, size_t>, Material> materials_;
};

}  // namespace nacre::gltf
