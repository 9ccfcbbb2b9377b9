#include <fmt/format.h>

#include <charconv>
#include <map>
#include <unordered_map>
#include <utility>

#include "io/files.h"
#include "io/mesh/mesh_readers.h"
#include "io/mesh/polygons.h"
#include "io/mesh/wavefront_statements.h"

namespace nacre {
namespace {

/// These group faces or steer another program, or are the details of a curve or a surface, which has its own warning.
constexpr std::string_view ignored_keywords =
    " g o s mg lod bevel c_interp d_interp shadow_obj trace_obj vp cstype deg bmat step parm trim hole scrv sp end con "
    "ctech stech curv2 ";

class ObjReader {
public:
    ObjReader(std::string name, Diagnostics* diagnostics) : where_{std::move(name)}, diagnostics_(diagnostics) {}

    ObjFile read(std::string_view text) {
        for_each_statement(text, [&](std::string_view keyword, std::string_view arguments, int line) {
            where_.line = line;
            blame(where_, "", [&] { read_statement(keyword, arguments); });
        });
        file_.mesh = assemble();
        for (const auto& [kind, warning] : warnings_) {
            if (diagnostics_ != nullptr) diagnostics_->warn({where_.file, warning.line}, warning.name);
        }
        return std::move(file_);
    }

private:
    static constexpr uint32_t none = ~0u;

    /// These index the positions, the texture coordinates and the normals.
    using Corner = std::array<uint32_t, 3>;

    struct CornerHash {
        size_t operator()(const Corner& corner) const {
            return std::hash<std::string_view>{}({reinterpret_cast<const char*>(corner.data()), sizeof corner});
        }
    };

    void read_statement(std::string_view keyword, std::string_view arguments) {
        const auto mention = [&] {
            return ObjFile::Mention{std::string(trim(arguments.substr(0, arguments.find(" #")))), where_.line};
        };
        if (keyword == "v") {
            read_position(arguments);
        } else if (keyword == "vt") {
            if (!read_numbers(keyword, arguments, 1))
                warn("vt", "a texture coordinate is NaN or infinite, and is taken as 0");
            uvs_.push_back(
                {static_cast<float>(numbers_[0]), numbers_.size() > 1 ? static_cast<float>(numbers_[1]) : 0});
        } else if (keyword == "vn") {
            // Exporters write NaN for the normal of a face with no area. Zero stands for no normal.
            normals_.push_back(read_numbers(keyword, arguments, 3) ? Vec3(vector_at(0)) : Vec3{});
        } else if (keyword == "f" || keyword == "fo") {
            read_face(arguments.substr(0, arguments.find('#')));
        } else if (keyword == "usemtl") {
            material_ = mention();
            part_ = none;
        } else if (keyword == "mtllib") {
            file_.libraries.push_back(mention());
        } else if (keyword == "l" || keyword == "p" || keyword == "curv") {
            warn("l", "its points, lines and curves have no area, and are left out");
        } else if (keyword == "surf") {
            warn("surf", "its free-form surfaces ('surf') are left out; export them as polygons");
        } else if (ignored_keywords.find(fmt::format(" {} ", keyword)) == std::string_view::npos && !keyword.empty()) {
            warn("unknown",
                 fmt::format("'{}' is no statement that Nacre knows, and is left out", keyword.substr(0, 40)));
        }
    }

    /// Only the first of each kind is reported, and only once the file has turned out to be a mesh.
    void warn(std::string_view kind, const std::string& cause) {
        warnings_.try_emplace(kind, ObjFile::Mention{cause, where_.line});
    }

    /// Fills `numbers_`, and returns whether all are finite. The others are 0.
    bool read_numbers(std::string_view keyword, std::string_view text, size_t least) {
        numbers_.clear();
        bool is_finite = true;
        while (!text.empty() && !text.starts_with('#')) {
            std::string_view word = next_word(text);
            // Older C libraries of Windows write 1.#IND, 1.#QNAN and 1.#INF.
            if (word.find("1.#") <= 1) word = "nan";
            if (const size_t comment = word.find('#'); comment != std::string_view::npos) {
                word = word.substr(0, comment);
                text = {};
            }
            const auto number = to_number(word);
            const bool is_sound = std::isfinite(static_cast<float>(number ? *number : parse_number(word)));
            numbers_.push_back(is_sound ? *number : 0);
            is_finite = is_finite && is_sound;
        }
        if (numbers_.size() < least) throw InputError(fmt::format("'{}' needs {} numbers", keyword, least));
        return is_finite;
    }

    Vec3d vector_at(size_t first) const { return {numbers_[first], numbers_[first + 1], numbers_[first + 2]}; }

    void read_position(std::string_view text) {
        if (!read_numbers("v", text, 3)) throw InputError("a vertex has a value that is not a finite number");
        points_.add_position(vector_at(0));
        first_vertices_.push_back(none);
        if (numbers_.size() < 6) return;
        // A vertex with no colour is white.
        colours_.resize(3 * (points_.positions.size() - 1), 1);
        for (size_t channel = 3; channel < 6; ++channel) colours_.push_back(static_cast<float>(numbers_[channel]));
    }

    /// Indices count from 1, or back from the latest entry. Some programs write 0 for one that is left out.
    static uint32_t resolve(std::string_view word, size_t count, std::string_view what) {
        if (word.starts_with('+')) word.remove_prefix(1);
        int64_t index = 0;
        const auto [end, error] = std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), index);
        if (!word.empty() && (error != std::errc{} || end != std::to_address(word.end())))
            throw InputError(fmt::format("a face's {} should be a whole number, not '{}'", what, word.substr(0, 40)));
        if (index == 0) return none;
        const int64_t position = index > 0 ? index - 1 : static_cast<int64_t>(count) + index;
        if (position < 0 || std::cmp_greater_equal(position, count))
            throw InputError(fmt::format("the face uses {} {}, but only {} come before it", what, index, count));
        return static_cast<uint32_t>(position);
    }

    Corner corner_of(std::string_view word) const {
        const auto next_index = [&] {
            const std::string_view index = word.substr(0, word.find('/'));
            word.remove_prefix(std::min(index.size() + 1, word.size()));
            return index;
        };
        const uint32_t position = resolve(next_index(), points_.positions.size(), "vertex");
        if (position == none) throw InputError("a face's vertices are numbers that count from 1");
        const uint32_t uv = resolve(next_index(), uvs_.size(), "texture coordinate");
        return {position, uv, resolve(word, normals_.size(), "normal")};
    }

    uint32_t vertex_of(const Corner& corner) {
        const auto fresh = static_cast<uint32_t>(vertices_.size());
        uint32_t& first = first_vertices_[corner[0]];
        if (first == none) first = fresh;
        const uint32_t vertex = first == fresh || vertices_[first] == corner
                                    ? first
                                    : later_vertices_.try_emplace(corner, fresh).first->second;
        if (vertex == fresh) vertices_.push_back(corner);
        return vertex;
    }

    void read_face(std::string_view text) {
        corners_.clear();
        while (!text.empty()) corners_.push_back(corner_of(next_word(text)));
        if (corners_.size() < 3) return warn("f", "a face with fewer than 3 vertices has no area, and is left out");
        polygon_.clear();
        for (const Corner& corner : corners_) polygon_.push_back(vertex_of(corner));
        const size_t first = triangles_.size();
        if (polygon_.size() == 3) {
            triangles_.push_back({polygon_[0], polygon_[1], polygon_[2]});
        } else {
            outline_.clear();
            for (const Corner& corner : corners_) outline_.push_back(points_.offset(corners_[0][0], corner[0]));
            triangulate(outline_, triangles_);
            for (Triangle& triangle : std::span(triangles_).subspan(first))
                triangle = {polygon_[triangle[0]], polygon_[triangle[1]], polygon_[triangle[2]]};
        }
        for (size_t triangle = first; triangle < triangles_.size(); ++triangle)
            current_part().push_back(static_cast<uint32_t>(triangle));
    }

    std::vector<uint32_t>& current_part() {
        if (part_ != none) return file_.parts[part_];
        const auto [known, is_new] = parts_.try_emplace(material_.name, static_cast<uint32_t>(parts_.size()));
        if (is_new) file_.materials.push_back(material_);
        file_.parts.resize(parts_.size());
        part_ = known->second;
        return file_.parts[part_];
    }

    MeshData assemble() {
        if (triangles_.empty()) {
            const auto surfaces = warnings_.find("surf");
            if (surfaces != warnings_.end())
                throw InputError({where_.file, surfaces->second.line}, surfaces->second.name);
            throw InputError({where_.file}, "it holds no faces; is it an OBJ file?");
        }
        if (!colours_.empty()) {
            colours_.resize(3 * points_.positions.size(), 1);
            points_.attributes.push_back({"vertex_color", false, 3, std::move(colours_)});
        }
        std::vector<uint32_t> positions(vertices_.size());
        std::ranges::transform(vertices_, positions.begin(), [](const Corner& corner) { return corner[0]; });
        MeshData mesh = points_.vertices(positions);
        const bool has_uvs = std::ranges::any_of(vertices_, [](const Corner& corner) { return corner[1] != none; });
        const bool has_normals = std::ranges::any_of(vertices_, [](const Corner& corner) { return corner[2] != none; });
        for (const auto& [position, uv, normal] : vertices_) {
            if (has_uvs) mesh.uvs.push_back(uv == none ? Vec2{} : uvs_[uv]);
            if (has_normals) mesh.normals.push_back(normal == none ? Vec3{} : normals_[normal]);
        }
        mesh.triangles = std::move(triangles_);
        return mesh;
    }

    SourcePosition where_;
    Diagnostics* diagnostics_;
    std::map<std::string_view, ObjFile::Mention> warnings_;

    // These are the file's own lists.
    MeshData points_;
    std::vector<float> colours_;
    std::vector<Vec3> normals_;
    std::vector<Vec2> uvs_;

    std::vector<Corner> vertices_;
    /// Most positions make only one vertex, which is found here without a search.
    std::vector<uint32_t> first_vertices_;
    std::unordered_map<Corner, uint32_t, CornerHash> later_vertices_;
    std::vector<Triangle> triangles_;
    ObjFile file_;
    /// This is the latest usemtl. It gets its part once a face needs one.
    ObjFile::Mention material_{};
    uint32_t part_ = none;
    std::map<std::string, uint32_t> parts_;

    // These hold the statement that is being read, and keep their memory for the next.
    std::vector<double> numbers_;
    std::vector<Corner> corners_;
    std::vector<uint32_t> polygon_;
    std::vector<Vec3> outline_;
};

}  // namespace

MeshData read_obj(std::string_view text, const std::string& name, Diagnostics* diagnostics) {
    return read_obj_with_parts(text, name, diagnostics).mesh;
}

ObjFile read_obj_with_parts(std::string_view text, const std::string& name, Diagnostics* diagnostics) {
    return ObjReader(name, diagnostics).read(utf8_text(text, name));
}

}  // namespace nacre
