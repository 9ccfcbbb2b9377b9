#include "io/mitsuba/curves.h"

#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/files.h"

namespace nacre::mitsuba {

namespace {

void add_point(SpectralCurve& curve, std::span<const std::string_view> pair) {
    if (pair.size() != 2)
        throw InputError("a spectrum's points are a wavelength and a value each, and decimals take a point");
    const SpectralCurve::Point point{parse_number(pair[0]), parse_number(pair[1])};
    if (!curve.points.empty() && point.nanometres <= curve.points.back().nanometres)
        throw InputError("wavelengths must rise");
    curve.points.push_back(point);
}

}  // namespace

SpectralCurve parse_curve(std::string_view text) {
    SpectralCurve curve;
    const std::vector<std::string_view> words = split(text, ":, \t\r\n");
    for (size_t i = 0; i < words.size(); i += 2)
        add_point(curve, std::span(words).subspan(i, std::min<size_t>(2, words.size() - i)));
    if (curve.points.size() < 2) throw InputError("a spectrum needs two points");
    return curve;
}

SpectralCurve read_spectrum_file(const std::filesystem::path& path) {
    const MappedFile file(path);
    SpectralCurve curve;
    for (const std::string_view line : split(utf8_text(file.bytes(), path.string()), "\r\n")) {
        const std::vector<std::string_view> words = split(line.substr(0, line.find('#')), " \t,;");
        if (words.empty()) continue;
        blame({path.string(), line_at(file.bytes(), line.data() - file.bytes().data())}, "",
              [&] { add_point(curve, words); });
    }
    if (curve.points.size() < 2) throw InputError({path.string()}, "a spectrum needs two points");
    return curve;
}

}  // namespace nacre::mitsuba
