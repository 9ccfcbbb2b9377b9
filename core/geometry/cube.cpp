#include "core/geometry/outline.h"
#include "core/geometry/square.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

MeshData unit_cube() {
    const Vec3 x{1, 0, 0};
    const Vec3 y{0, 1, 0};
    const Vec3 z{0, 0, 1};
    MeshData mesh;
    // Mitsuba's directions of u and v on each face. With them u x v points inwards, so the winding is then reversed.
    for (const auto& [u, v] : {std::pair{y, -z}, {y, z}, {-x, -z}, {z, x}, {y, x}, {-y, x}}) {
        add_square(mesh, cross(v, u), u, v);
    }
    for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    return mesh;
}

class Cube final : public PlainMesh {
public:
    explicit Cube(const Settings& settings) : PlainMesh(settings.flipped_if_mirrored(), unit_cube(), {.flat = true}) {}
};

const Registration<Cube> registration("cube", "from -1 to 1 on each axis");

}  // namespace
}  // namespace nacre
