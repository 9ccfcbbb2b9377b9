#include <fmt/format.h>

#include <cstring>
#include <map>

#include "core/scene/input_error.h"
#include "core/schedule/prefault.h"
#include "core/text/words.h"
#include "io/mesh/mesh_readers.h"
#include "io/mesh/ply_stream.h"
#include "io/mesh/polygons.h"

namespace nacre {
namespace {

using Element = PlyStream::Element;
/// Positions among an element's properties.
using Columns = std::vector<size_t>;

/// Empty unless the element has every one of them, as a single number.
Columns columns_named(const Element& element, const std::vector<std::string>& names) {
    Columns columns;
    for (const std::string& name : names) {
        auto found = std::ranges::find(element.properties, name, &PlyStream::Property::spelling);
        if (found == element.properties.end())
            found = std::ranges::find(element.properties, lower_case(name), &PlyStream::Property::name);
        if (found == element.properties.end() || found->count_type) return {};
        columns.push_back(found - element.properties.begin());
    }
    return columns;
}

Columns first_present(const Element& element, const std::vector<std::vector<std::string>>& spellings) {
    for (const auto& names : spellings) {
        if (Columns columns = columns_named(element, names); !columns.empty()) return columns;
    }
    return {};
}

bool names_corners(std::string_view name) { return name == "vertex_indices" || name == "vertex_index"; }

bool is_plain_list_of_corners(const PlyStream::Property& property) {
    using enum PlyStream::Type;
    return names_corners(property.name) && property.count_type == uint8 &&
           (property.type == int32 || property.type == uint32);
}

class PlyReader {
public:
    PlyReader(std::string_view bytes, const std::string& name)
        : stream_(bytes, name), name_(name), file_size_(bytes.size()) {}

    MeshData read(Diagnostics* diagnostics) {
        for (const Element& element : stream_.elements()) {
            if (element.name == "vertex") vertex_count_ = element.count;
        }
        for (const Element& element : stream_.elements()) {
            // Rows with no properties take up none of the file, so it does not bound the work that they would make.
            // Vertices with none are refused below.
            if (element.properties.empty() && element.name != "vertex") continue;
            row_.resize(element.properties.size());
            exact_row_.resize(row_.size());
            attributes_.clear();
            if (element.name == "vertex") {
                read_vertices(element);
            } else if (element.name == "face" || element.name == "tristrips") {
                read_faces(element);
            } else {
                for (size_t i = 0; i < element.count; ++i) read_row(element);
            }
        }
        if (mesh_.triangles.empty()) throw InputError({name_}, "it holds no faces");
        // Strips beside attributed faces leave the attributes short.
        std::erase_if(mesh_.attributes, [&](const MeshAttribute& attribute) {
            return attribute.values.size() !=
                   attribute.channels * (attribute.per_face ? mesh_.triangles.size() : vertex_count_);
        });
        if (!corner_uvs_.empty()) split_at_seams();
        for (const Polygon& polygon : polygons_) follow_outline(polygon);
        if (diagnostics != nullptr && stream_.left_over() > 0) {
            diagnostics->warn({name_},
                              fmt::format("{} bytes follow the elements that its header lists, and are left out; "
                                          "is a count too low?",
                                          stream_.left_over()));
        }
        return std::move(mesh_);
    }

private:
    /// Where one of the mesh's attributes comes from.
    struct Source {
        size_t attribute;
        Columns columns;
    };

    /// A face of more than three corners. It is a fan until the vertices, which may come later, have been read.
    struct Polygon {
        size_t first_triangle;
        size_t corners;
    };

    void follow_outline(const Polygon& polygon) {
        const std::span fan = std::span(mesh_.triangles).subspan(polygon.first_triangle, polygon.corners - 2);
        std::vector<uint32_t> vertices{fan[0][0], fan[0][1]};
        for (const Triangle& triangle : fan) vertices.push_back(triangle[2]);
        std::vector<Vec3> outline(vertices.size());
        std::ranges::transform(vertices, outline.begin(),
                               [&](uint32_t vertex) { return mesh_.offset(vertices[0], vertex); });
        std::vector<Triangle> triangles;
        triangulate(outline, triangles);
        std::ranges::transform(triangles, fan.begin(), [&](const Triangle& triangle) {
            return Triangle{vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]};
        });
    }

    /// Makes a vertex for each pair of a vertex and the texture coordinates that a face gives it.
    void split_at_seams() {
        corner_uvs_.resize(3 * mesh_.triangles.size());
        std::map<std::pair<uint32_t, uint64_t>, uint32_t> known;
        std::vector<uint32_t> sources;
        std::vector<Vec2> uvs;
        for (size_t corner = 0; corner < corner_uvs_.size(); ++corner) {
            uint32_t& vertex = mesh_.triangles[corner / 3][corner % 3];
            const Vec2 uv = corner_uvs_[corner].value_or(mesh_.uvs.empty() ? Vec2{} : mesh_.uvs[vertex]);
            const auto [entry, is_new] =
                known.try_emplace({vertex, std::bit_cast<uint64_t>(uv)}, static_cast<uint32_t>(uvs.size()));
            if (is_new) sources.push_back(vertex);
            if (is_new) uvs.push_back(uv);
            vertex = entry->second;
        }
        mesh_.renumber(sources);
        mesh_.uvs = std::move(uvs);
    }

    void find_attributes(const Element& element) {
        const bool per_face = element.name != "vertex";
        const auto add = [&](const std::string& name, Columns columns) {
            if (columns.empty()) return;
            mesh_.attributes.push_back(
                {(per_face ? "face_" : "vertex_") + name, per_face, static_cast<int>(columns.size()), {}});
            attributes_.push_back({mesh_.attributes.size() - 1, std::move(columns)});
        };
        add("color", first_present(element, {{"r", "g", "b"},
                                             {"red", "green", "blue"},
                                             {"diffuse_red", "diffuse_green", "diffuse_blue"}}));
        for (const PlyStream::Property& property : element.properties) {
            const std::string& name = property.name;
            if (name.size() < 3 || name[name.size() - 2] != '_') continue;
            const std::string& first = property.spelling;
            const std::string stem = first.substr(0, first.size() - 2);
            if (name.back() == '0') add(stem, first_present(element, {{first, stem + "_1", stem + "_2"}, {first}}));
            if (name.back() == 'x') add(stem, columns_named(element, {first, stem + "_y", stem + "_z"}));
            if (name.back() == 'r') add(stem + "_color", columns_named(element, {first, stem + "_g", stem + "_b"}));
        }
    }

    void read_row(const Element& element) {
        corners_.clear();
        face_uvs_.clear();
        for (size_t column = 0; column < row_.size(); ++column) {
            const auto& [name, type, count_type, spelling] = element.properties[column];
            if (!count_type) {
                row_[column] = static_cast<float>(exact_row_[column] = stream_.next(type));
                continue;
            }
            const bool holds_corners = names_corners(name);
            const bool holds_uvs = name == "texcoord";
            for (size_t left = stream_.next_count(*count_type); left > 0; --left) {
                const double value = stream_.next(type);
                if (holds_corners) corners_.push_back(value);
                if (holds_uvs) face_uvs_.push_back(static_cast<float>(value));
            }
        }
    }

    // Scanned meshes of millions of faces have rows that can be copied as they are. These two return whether the next
    // is one.

    bool copy_row() {
        const size_t size = row_.size() * sizeof(float);
        const std::string_view rest = stream_.native_rest();
        if (rest.size() < size) return false;
        std::memcpy(row_.data(), rest.data(), size);  // NOLINT(*-stringview-data-usage)
        stream_.skip(size);
        return true;
    }

    bool copy_triangle() {
        const std::string_view rest = stream_.native_rest();
        if (rest.size() <= sizeof(Triangle) || rest[0] != 3) return false;
        Triangle triangle{};
        std::memcpy(triangle.data(), &rest[1], sizeof triangle);
        if (std::ranges::max(triangle) >= std::min<size_t>(vertex_count_, 1u << 31)) return false;
        mesh_.triangles.push_back(triangle);
        stream_.skip(1 + sizeof triangle);
        return true;
    }

    void store_attributes() {
        for (const auto& [attribute, columns] : attributes_) {
            for (const size_t column : columns) mesh_.attributes[attribute].values.push_back(row_[column]);
        }
    }

    void read_vertices(const Element& element) {
        const Columns position = columns_named(element, {"x", "y", "z"});
        const Columns normal = columns_named(element, {"nx", "ny", "nz"});
        const Columns uv =
            first_present(element, {{"u", "v"}, {"s", "t"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}});
        if (position.empty()) stream_.fail("its vertices have no x, y and z");
        if (!mesh_.positions.empty()) stream_.fail("it has two lists of vertices");
        find_attributes(element);
        mesh_.reserve_positions(element.count);
        mesh_.normals.reserve(normal.empty() ? 0 : element.count);
        mesh_.uvs.reserve(uv.empty() ? 0 : element.count);
        prefault_spare(mesh_.positions, file_size_);
        prefault_spare(mesh_.normals, file_size_);
        prefault_spare(mesh_.uvs, file_size_);
        const auto vector_in = [&](const Columns& columns) {
            return Vec3{row_[columns[0]], row_[columns[1]], row_[columns[2]]};
        };
        const bool is_all_floats = std::ranges::all_of(element.properties, [](const PlyStream::Property& property) {
            return property.type == PlyStream::Type::float32 && !property.count_type;
        });
        const bool holds_more_than_floats = stream_.is_text() || std::ranges::any_of(position, [&](size_t column) {
                                                return element.properties[column].type != PlyStream::Type::float32;
                                            });
        for (size_t i = 0; i < element.count; ++i) {
            if (!is_all_floats || !copy_row()) read_row(element);
            if (!is_finite(vector_in(position))) stream_.fail(fmt::format("vertex {} is not finite", i));
            if (holds_more_than_floats) {
                mesh_.add_position({exact_row_[position[0]], exact_row_[position[1]], exact_row_[position[2]]});
            } else {
                mesh_.positions.push_back(vector_in(position));
            }
            if (!normal.empty()) mesh_.normals.push_back(is_finite(vector_in(normal)) ? vector_in(normal) : Vec3{});
            if (!uv.empty()) mesh_.uvs.push_back({row_[uv[0]], row_[uv[1]]});
            store_attributes();
        }
    }

    void add_triangle(size_t first, size_t second, size_t third) {
        const auto vertex = [&](size_t corner) {
            const double index = corners_[corner];
            if (!(index >= 0 && index < static_cast<double>(vertex_count_)) || index != std::floor(index)) {
                stream_.fail(
                    fmt::format("a face uses vertex {}, but there are {}, counted from 0", index, vertex_count_));
            }
            return static_cast<uint32_t>(index);
        };
        mesh_.triangles.push_back({vertex(first), vertex(second), vertex(third)});
        store_attributes();
        if (face_uvs_.empty()) return;
        if (face_uvs_.size() != 2 * corners_.size())
            stream_.fail(
                fmt::format("a face of {} corners has {} texture coordinates", corners_.size(), face_uvs_.size()));
        corner_uvs_.resize(3 * (mesh_.triangles.size() - 1));
        for (const size_t corner : {first, second, third})
            corner_uvs_.emplace_back(Vec2{face_uvs_[2 * corner], face_uvs_[2 * corner + 1]});
    }

    /// -1 starts a new strip, and every other triangle is turned over to keep the winding.
    void add_strips() {
        size_t start = 0;
        for (size_t corner = 0; corner < corners_.size(); ++corner) {
            if (corners_[corner] == -1) start = corner + 1;
            if (corner < start + 2) continue;
            const size_t turned = (corner - start) % 2;
            add_triangle(corner - 2 + turned, corner - 1 - turned, corner);
        }
    }

    void read_faces(const Element& element) {
        find_attributes(element);
        mesh_.triangles.reserve(mesh_.triangles.size() + element.count);
        prefault_spare(mesh_.triangles, file_size_);
        const bool strips = element.name == "tristrips";
        const bool is_plain =
            !strips && element.properties.size() == 1 && is_plain_list_of_corners(element.properties[0]);
        for (size_t i = 0; i < element.count; ++i) {
            if (is_plain && copy_triangle()) continue;
            read_row(element);
            if (strips) add_strips();
            if (!strips && corners_.size() > 3) polygons_.push_back({mesh_.triangles.size(), corners_.size()});
            for (size_t corner = 2; !strips && corner < corners_.size(); ++corner) add_triangle(0, corner - 1, corner);
        }
    }

    PlyStream stream_;
    std::string name_;
    /// No list is mapped further ahead than this, since a header's counts may be false.
    size_t file_size_;
    size_t vertex_count_ = 0;
    MeshData mesh_;
    std::vector<Polygon> polygons_;
    /// There are three for each triangle, up to the last whose face has any.
    std::vector<std::optional<Vec2>> corner_uvs_;
    // These hold the element that is being read.
    std::vector<Source> attributes_;
    std::vector<float> row_;
    std::vector<double> exact_row_;
    std::vector<double> corners_;
    std::vector<float> face_uvs_;
};

}  // namespace

MeshData read_ply(std::string_view bytes, const std::string& name, Diagnostics* diagnostics) {
    return PlyReader(bytes, name).read(diagnostics);
}

}  // namespace nacre
