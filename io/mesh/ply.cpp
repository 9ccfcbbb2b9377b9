#include <fmt/format.h>

#include <cstring>

#include "core/scene/input_error.h"
#include "core/schedule/prefault.h"
#include "io/mesh/mesh_readers.h"
#include "io/mesh/ply_stream.h"

namespace nacre {
namespace {

using Element = PlyStream::Element;
/// Positions among an element's properties.
using Columns = std::vector<size_t>;

/// Empty unless the element has every one of them, as a single number.
Columns columns_named(const Element& element, const std::vector<std::string>& names) {
    Columns columns;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(element.properties, name, &PlyStream::Property::name);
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

    MeshData read() {
        for (const Element& element : stream_.elements()) {
            if (element.name == "vertex") vertex_count_ = element.count;
        }
        for (const Element& element : stream_.elements()) {
            // Rows with no properties take up none of the file, so it does not bound the work that they would make.
            // Vertices with none are refused below.
            if (element.properties.empty() && element.name != "vertex") continue;
            row_.resize(element.properties.size());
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
        return std::move(mesh_);
    }

private:
    /// Where one of the mesh's attributes comes from.
    struct Source {
        size_t attribute;
        Columns columns;
    };

    void find_attributes(const Element& element) {
        const bool per_face = element.name != "vertex";
        const auto add = [&](const std::string& name, Columns columns) {
            if (columns.empty()) return;
            mesh_.attributes.push_back(
                {(per_face ? "face_" : "vertex_") + name, per_face, static_cast<int>(columns.size()), {}});
            attributes_.push_back({mesh_.attributes.size() - 1, std::move(columns)});
        };
        add("color", first_present(element, {{"r", "g", "b"}, {"red", "green", "blue"}}));
        for (const PlyStream::Property& property : element.properties) {
            const std::string& name = property.name;
            if (name.size() < 3 || name[name.size() - 2] != '_') continue;
            const std::string stem = name.substr(0, name.size() - 2);
            if (name.back() == '0') add(stem, first_present(element, {{name, stem + "_1", stem + "_2"}, {name}}));
            if (name.back() == 'x') add(stem, columns_named(element, {name, stem + "_y", stem + "_z"}));
            if (name.back() == 'r') add(stem + "_color", columns_named(element, {name, stem + "_g", stem + "_b"}));
        }
    }

    void read_row(const Element& element) {
        corners_.clear();
        for (size_t column = 0; column < row_.size(); ++column) {
            const auto& [name, type, count_type] = element.properties[column];
            if (!count_type) {
                row_[column] = static_cast<float>(stream_.next(type));
                continue;
            }
            const bool holds_corners = names_corners(name);
            for (size_t left = stream_.next_count(*count_type); left > 0; --left) {
                const double value = stream_.next(type);
                if (holds_corners) corners_.push_back(value);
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
        for (size_t i = 0; i < element.count; ++i) {
            if (!is_all_floats || !copy_row()) read_row(element);
            if (!is_finite(vector_in(position))) stream_.fail(fmt::format("vertex {} is not finite", i));
            mesh_.positions.push_back(vector_in(position));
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
            for (size_t corner = 2; !strips && corner < corners_.size(); ++corner) add_triangle(0, corner - 1, corner);
        }
    }

    PlyStream stream_;
    std::string name_;
    /// No list is mapped further ahead than this, since a header's counts may be false.
    size_t file_size_;
    size_t vertex_count_ = 0;
    MeshData mesh_;
    // Of the element being read.
    std::vector<Source> attributes_;
    std::vector<float> row_;
    std::vector<double> corners_;
};

}  // namespace

MeshData read_ply(std::string_view bytes, const std::string& name) { return PlyReader(bytes, name).read(); }

}  // namespace nacre
