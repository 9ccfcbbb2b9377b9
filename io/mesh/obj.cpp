#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <istream>
#include <map>
#include <utility>

#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/files.h"
#include "io/mesh/mesh_readers.h"
#include "io/mesh/polygons.h"

namespace nacre {
namespace {

/// Streams a text in place, and knows which line was read last.
class LineBuffer : public std::streambuf {
public:
    explicit LineBuffer(std::string_view text) : text_(text) {
        char* start = const_cast<char*>(text.data());  // NOLINT(*-const-cast): a get area is never written to
        setg(start, start, start + text.size());
    }

    std::string_view last_line() const {
        std::string_view read = text_.substr(0, gptr() - eback());
        while (read.ends_with('\n') || read.ends_with('\r')) read.remove_suffix(1);
        size_t start = read.size();
        while (start > 0 && read[start - 1] != '\n' && read[start - 1] != '\r') --start;
        return read.substr(start);
    }

    int line_number() const { return line_at(text_, last_line().data() - text_.data()); }
    std::string_view text() const { return text_; }

private:
    std::string_view text_;
};

class ObjReader {
public:
    ObjReader(std::string_view text, std::string name) : buffer_(text), name_(std::move(name)) {}

    ObjFile read() {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, float x, float y, float z, float) {
            reader(self).require_numbers(3);
            reader(self).positions_.push_back({x, y, z});
        };
        callbacks.normal_cb = [](void* self, float x, float y, float z) {
            // Exporters write "nan" for the normal of a degenerate face. It reads as zero, which means "none".
            if (lower_case(reader(self).buffer_.last_line()).find("nan") == std::string::npos) {
                reader(self).require_numbers(3);
            }
            reader(self).normals_.push_back({x, y, z});
        };
        callbacks.texcoord_cb = [](void* self, float u, float v, float) {
            reader(self).require_numbers(1);
            reader(self).uvs_.push_back({u, v});
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            reader(self).add_face({corners, static_cast<size_t>(count)});
        };
        callbacks.usemtl_cb = [](void* self, const char*, int) {
            reader(self).material_ = reader(self).buffer_.last_line();
            reader(self).part_ = none;
        };
        std::istream stream(&buffer_);
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
        // tinyobjloader tells of a library only by loading it, and takes a space in its name for a separator.
        const std::string_view text = buffer_.text();
        for (size_t at = text.find("mtllib"); at != std::string_view::npos; at = text.find("mtllib", at + 1)) {
            const size_t start = text.find_last_of("\r\n", at) + 1;
            if (trim(text.substr(start, at - start)).empty())
                file_.libraries.push_back(mention(text.substr(at, text.find_first_of("\r\n", at) - at)));
        }
        file_.mesh = assemble();
        return std::move(file_);
    }

private:
    static constexpr uint32_t none = ~0u;

    struct Vertex {
        uint32_t position;
        uint32_t uv;
        uint32_t normal;
        /// The vertex before it that has the same position.
        uint32_t sibling = none;
    };

    static ObjReader& reader(void* self) { return *static_cast<ObjReader*>(self); }

    [[noreturn]] void fail(const std::string& cause) const { throw InputError({name_, buffer_.line_number()}, cause); }

    /// tinyobjloader takes whatever it cannot read for 0, which would bend the mesh without a word.
    void require_numbers(size_t least) const {
        const std::string_view line = buffer_.last_line();
        const std::vector<std::string_view> words = split(line.substr(0, line.find('#')), " \t");
        if (words.size() <= least) fail(fmt::format("'{}' needs {} numbers", words[0], least));
        try {
            for (size_t i = 1; i < words.size(); ++i) parse_number(words[i]);
        } catch (const InputError& error) {
            fail(error.what());
        }
    }

    /// Indices count from 1, or back from the latest entry. 0 stands for one that was left out.
    uint32_t resolve(int index, size_t count, std::string_view what) const {
        if (index == 0) return none;
        const int64_t position = index > 0 ? index - 1 : static_cast<int64_t>(count) + index;
        if (position < 0 || std::cmp_greater_equal(position, count)) {
            fail(fmt::format("the face uses {} {}, but only {} come before it", what, index, count));
        }
        return static_cast<uint32_t>(position);
    }

    uint32_t vertex_of(const tinyobj::index_t& corner) {
        Vertex vertex{resolve(corner.vertex_index, positions_.size(), "vertex"),
                      resolve(corner.texcoord_index, uvs_.size(), "texture coordinate"),
                      resolve(corner.normal_index, normals_.size(), "normal")};
        if (vertex.position == none) fail("a face's vertices are numbers that count from 1, all on one line");
        latest_.resize(positions_.size(), none);
        for (uint32_t known = latest_[vertex.position]; known != none; known = vertices_[known].sibling) {
            if (vertices_[known].uv == vertex.uv && vertices_[known].normal == vertex.normal) return known;
        }
        vertex.sibling = std::exchange(latest_[vertex.position], static_cast<uint32_t>(vertices_.size()));
        vertices_.push_back(vertex);
        return latest_[vertex.position];
    }

    void add_face(std::span<const tinyobj::index_t> corners) {
        const std::string_view line = buffer_.last_line();
        if (const size_t comment = line.find('#'); comment != std::string_view::npos) {
            corners = corners.first(std::min(corners.size(), split(line.substr(0, comment), " \t").size() - 1));
        }
        if (corners.size() < 3) fail("a face needs 3 vertices");
        const size_t first = mesh_.triangles.size();
        if (corners.size() == 3) {
            mesh_.triangles.push_back({vertex_of(corners[0]), vertex_of(corners[1]), vertex_of(corners[2])});
        } else {
            std::vector<uint32_t> vertices;
            std::vector<Vec3> outline;
            for (const tinyobj::index_t& corner : corners) {
                vertices.push_back(vertex_of(corner));
                outline.push_back(positions_[vertices_[vertices.back()].position]);
            }
            triangulate(outline, mesh_.triangles);
            for (Triangle& triangle : std::span(mesh_.triangles).subspan(first))
                triangle = {vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]};
        }
        for (size_t triangle = first; triangle < mesh_.triangles.size(); ++triangle)
            current_part().push_back(static_cast<uint32_t>(triangle));
    }

    static std::string argument_of(std::string_view line) {
        line = trim(line.substr(0, line.find(" #")));
        return std::string(trim(line.substr(std::min(line.find_first_of(" \t"), line.size()))));
    }

    ObjFile::Mention mention(std::string_view line) const {
        return {argument_of(line), line.empty() ? 0 : line_at(buffer_.text(), line.data() - buffer_.text().data())};
    }

    std::vector<uint32_t>& current_part() {
        if (part_ != none) return file_.parts[part_];
        const auto [known, is_new] = parts_.try_emplace(argument_of(material_), static_cast<uint32_t>(parts_.size()));
        if (is_new) file_.materials.push_back(mention(material_));
        file_.parts.resize(parts_.size());
        part_ = known->second;
        return file_.parts[part_];
    }

    MeshData assemble() {
        if (mesh_.triangles.empty()) throw InputError({name_}, "it holds no faces; is it an OBJ file?");
        const bool has_uvs = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.uv != none; });
        const bool has_normals = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.normal != none; });
        mesh_.reserve_positions(vertices_.size());
        for (const Vertex& vertex : vertices_) {
            mesh_.positions.push_back(positions_[vertex.position]);
            if (has_uvs) mesh_.uvs.push_back(vertex.uv == none ? Vec2{} : uvs_[vertex.uv]);
            if (has_normals) mesh_.normals.push_back(vertex.normal == none ? Vec3{} : normals_[vertex.normal]);
        }
        return std::move(mesh_);
    }

    LineBuffer buffer_;
    std::string name_;
    std::vector<Vec3> positions_;
    std::vector<Vec3> normals_;
    std::vector<Vec2> uvs_;
    std::vector<Vertex> vertices_;
    /// By position: the last vertex made from it.
    std::vector<uint32_t> latest_;
    MeshData mesh_;
    ObjFile file_;
    /// The latest usemtl line, and its part once a face has needed that.
    std::string_view material_;
    uint32_t part_ = none;
    std::map<std::string, uint32_t> parts_;
};

}  // namespace

MeshData read_obj(std::string_view text, const std::string& name) { return read_obj_with_parts(text, name).mesh; }

ObjFile read_obj_with_parts(std::string_view text, const std::string& name) {
    return ObjReader(utf8_text(text, name), name).read();
}

}  // namespace nacre
