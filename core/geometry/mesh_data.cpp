#include "core/geometry/mesh_data.h"

#include <map>
#include <unordered_map>

namespace nacre {
namespace {

template <class T>
std::vector<T> gather(const std::vector<T>& values, const std::vector<uint32_t>& chosen, size_t width = 1) {
    std::vector<T> result;
    if (values.empty()) return result;
    result.reserve(chosen.size() * width + 1);
    for (const uint32_t index : chosen) std::copy_n(&values[index * width], width, std::back_inserter(result));
    return result;
}

}  // namespace

void MeshData::add_position(const Vec3d& exact) {
    remainders.emplace_back(exact - Vec3d(positions.emplace_back(exact)));
}

void MeshData::transform(const Transform& by) {
    for (size_t i = 0; i < positions.size(); ++i) {
        const bool has_remainder = i < remainders.size();
        const Vec3d exact = by.point(Vec3d(positions[i]) + (has_remainder ? Vec3d(remainders[i]) : Vec3d{}));
        positions[i] = Vec3(exact);
        if (has_remainder) remainders[i] = Vec3(exact - Vec3d(positions[i]));
    }
    const Transform for_normals = by.for_normals();
    for (Vec3& normal : normals) normal = Vec3(normalize_or(for_normals.vector(Vec3d(normal)), {}));
    for (auto& [direction, sign] : tangents) {
        direction = Vec3(normalize_or(by.vector(Vec3d(direction)), {}));
        if (by.mirrors()) sign = -sign;
    }
}

void MeshData::wind_by_normals() {
    if (normals.empty()) return;
    for (auto& [a, b, c] : triangles) {
        if (dot(cross(offset(a, b), offset(a, c)), normals[a] + normals[b] + normals[c]) < 0) std::swap(b, c);
    }
}

MeshData MeshData::vertices(const std::vector<uint32_t>& chosen) const {
    MeshData result{gather(positions, chosen),  gather(normals, chosen), gather(uvs, chosen), {}, {},
                    gather(remainders, chosen), gather(tangents, chosen)};
    for (const auto& [name, per_face, channels, values] : attributes) {
        if (!per_face) result.attributes.push_back({name, false, channels, gather(values, chosen, channels)});
    }
    return result;
}

MeshData MeshData::part(const std::vector<uint32_t>& chosen) const {
    std::vector<Triangle> faces = gather(triangles, chosen);
    std::vector<uint32_t> used;
    std::unordered_map<uint32_t, uint32_t> renumbered;
    for (Triangle& face : faces) {
        for (uint32_t& vertex : face) {
            const auto [known, is_new] = renumbered.try_emplace(vertex, static_cast<uint32_t>(used.size()));
            if (is_new) used.push_back(vertex);
            vertex = known->second;
        }
    }
    MeshData result = vertices(used);
    result.triangles = std::move(faces);
    for (const auto& [name, per_face, channels, values] : attributes) {
        if (per_face) result.attributes.push_back({name, true, channels, gather(values, chosen, channels)});
    }
    return result;
}

void MeshData::renumber(const std::vector<uint32_t>& sources) {
    MeshData result = vertices(sources);
    result.triangles = std::move(triangles);
    for (MeshAttribute& attribute : attributes) {
        if (attribute.per_face) result.attributes.push_back(std::move(attribute));
    }
    *this = std::move(result);
}

void MeshData::split_at_creases(float degrees) {
    // As in Mitsuba 0.6, a face joins the first group at its corner whose first face is within the angle.
    struct Group {
        Vec3 normal;
        uint32_t vertex;
    };
    const auto least_cosine = static_cast<float>(std::cos(radians(degrees))) - 1e-6f;
    std::map<std::vector<float>, std::vector<Group>> groups;
    std::vector<uint32_t> sources;
    for (Triangle& triangle : triangles) {
        const Vec3 first = positions[triangle[0]];
        const Vec3 normal = normalize_or(cross(positions[triangle[1]] - first, positions[triangle[2]] - first), {});
        for (uint32_t& vertex : triangle) {
            std::vector key{positions[vertex].x, positions[vertex].y, positions[vertex].z};
            if (!uvs.empty()) key.insert(key.end(), {uvs[vertex].x, uvs[vertex].y});
            for (const auto& [name, per_face, channels, values] : attributes) {
                if (!per_face) std::copy_n(&values[size_t{vertex} * channels], channels, std::back_inserter(key));
            }
            std::vector<Group>& here = groups[key];
            auto group =
                std::ranges::find_if(here, [&](const Group& one) { return dot(one.normal, normal) > least_cosine; });
            if (group == here.end()) {
                group = here.insert(group, {normal, static_cast<uint32_t>(sources.size())});
                sources.push_back(vertex);
            }
            vertex = group->vertex;
        }
    }
    normals.clear();
    renumber(sources);
}

}  // namespace nacre
