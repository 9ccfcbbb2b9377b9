// The shapes that are made of curves, and their files.
#include <fmt/format.h>

#include <utility>

#include "core/geometry/curves.h"
#include "core/scene/coercion.h"
#include "core/scene/registration.h"
#include "core/text/byte_reader.h"
#include "core/text/words.h"

namespace nacre {
namespace {

using Strands = std::vector<Curves::Strand>;

/// Reads a point from each line. A blank line ends a strand.
Strands read_lines(std::string_view text, std::string_view name, std::optional<float> radius) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    Strands strands;
    bool is_open = false;
    for (int number = 1; !text.empty(); ++number) {
        const size_t end = std::min(text.find(line_end), text.size() - 1);
        const std::string_view line = trim(text.substr(0, end + 1));
        text.remove_prefix(end + 1);
        if (line.empty()) is_open = false;
        if (line.empty() || line.starts_with('#')) continue;
        blame({std::string(name), number}, "", [&] {
            const std::vector<double> row = parse_numbers(line);
            if (row.size() != (radius ? 3 : 4))
                throw InputError(fmt::format("it has {} numbers, and should have x, y{}", row.size(),
                                             radius ? " and z" : ", z and a radius"));
            if (!std::exchange(is_open, true)) strands.emplace_back();
            strands.back().push_back(
                {Vec3(Vec3d{row[0], row[1], row[2]}), radius ? *radius : static_cast<float>(row[3])});
        });
    }
    return strands;
}

template <Curves::Basis Kind>
class CurveFile final : public Curves {
public:
    struct Settings : Shape::Settings {
        std::string_view filename;
        bool tangents = Kind != Basis::linear;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "lines of x, y, z and a radius, with a blank line between curves")
                .required();
            parameters.add(tangents, "tangents",
                           "lets hair and other anisotropic BSDFs follow the curve; the default is Mitsuba's");
            Shape::Settings::declare(parameters);
        }
    };

    CurveFile(const Settings& settings, Builder& builder)
        : Curves(settings, Kind, read_lines(builder.assets().bytes(settings.filename), settings.filename, {}),
                 settings.tangents) {}
};

class BezierCurves final : public Curves {
public:
    struct Settings : Shape::Settings {
        const memory::Array* points = nullptr;

        void declare(Parameters& parameters) {
            parameters.add(points, "points", "x, y, z and a radius, for four control points of each segment")
                .required();
            Shape::Settings::declare(parameters);
        }
    };

    explicit BezierCurves(const Settings& settings) : Curves(settings, Basis::bezier, strands_of(settings)) {}

private:
    static Strands strands_of(const Settings& settings) {
        const memory::Array& points = *settings.points;
        const double scale = std::cbrt(std::abs(settings.to_world.determinant()));
        Strands strands;
        for (size_t row = 0, rows = points.rows_of(4); row < rows; ++row) {
            if (row % 4 == 0) strands.emplace_back();
            strands.back().push_back({Vec3(Vec3d{points[4 * row], points[4 * row + 1], points[4 * row + 2]}),
                                      static_cast<float>(points[4 * row + 3] * scale)});
        }
        return strands;
    }
};

class Hair final : public Curves {
public:
    struct Settings : Shape::Settings {
        std::string_view filename;
        float radius = 0.025f;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "lines of x, y and z, with a blank line between hairs; or BINARY_HAIR")
                .required();
            parameters.add(radius, "radius", "before to_world", positive);
            // These two only simplify the hair to save time.
            parameters.ignore("angle_threshold");
            parameters.ignore("reduction");
            Shape::Settings::declare(parameters);
        }
    };

    Hair(const Settings& settings, Builder& builder)
        : Curves(settings, Basis::linear, read(settings, builder.assets())) {}

private:
    static Strands read(const Settings& settings, Assets& assets) {
        const auto radius = static_cast<float>(settings.radius * length(settings.to_world.z));
        const std::string bytes = assets.bytes(settings.filename);
        constexpr std::string_view mark = "BINARY_HAIR";
        Strands strands = bytes.starts_with(mark)
                              ? blame({std::string(settings.filename)}, "",
                                      [&] { return read_binary(std::string_view(bytes).substr(mark.size()), radius); })
                              : read_lines(bytes, settings.filename, radius);
        // Exporters write hairs of one point, which have no length.
        std::erase_if(strands, [](const Strand& strand) { return strand.size() < 2; });
        return strands;
    }

    static Strands read_binary(std::string_view bytes, float radius) {
        ByteReader reader(bytes);
        Strands strands(1);
        for (auto left = reader.next<uint32_t>(); left > 0; --left) {
            auto x = reader.next<float>();
            if (x == infinity) {
                strands.emplace_back();
                x = reader.next<float>();
            }
            strands.back().push_back({{x, reader.next<float>(), reader.next<float>()}, radius});
        }
        return strands;
    }
};

const Registration<CurveFile<Curves::Basis::linear>> linear(
    "linearcurve", "round tubes along straight segments; to_world leaves their radii");
const Registration<CurveFile<Curves::Basis::bspline>> bspline(
    "bsplinecurve", "round tubes along cubic B-splines; to_world leaves their radii");
const Registration<BezierCurves> bezier("beziercurve",
                                        "round tubes along cubic Bézier segments that are listed in the scene");
const Registration<Hair> hair("hair", "Mitsuba 0.6's hairs of one thickness");

}  // namespace
}  // namespace nacre
