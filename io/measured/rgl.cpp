#include <fmt/format.h>

#include <map>

#include "core/colour/cie.h"
#include "core/text/byte_reader.h"
#include "io/measured/measured_readers.h"

namespace nacre {
namespace {

/// The named arrays of a "tensor_file".
class TensorFile {
public:
    struct Field {
        uint8_t type;
        std::vector<uint64_t> shape;
        std::string_view bytes;
    };

    explicit TensorFile(std::string_view bytes) {
        using namespace std::string_view_literals;
        ByteReader reader(bytes);
        if (reader.take(14) != "tensor_file\0\1\0"sv) throw InputError("it is not an RGL tensor file of version 1");
        for (auto left = reader.next<uint32_t>(); left > 0; --left) {
            Field& field = fields_[reader.take(reader.next<uint16_t>())];
            const auto rank = reader.next<uint16_t>();
            field.type = reader.next<uint8_t>();
            const ByteReader data(bytes, reader.next<uint64_t>());
            field.shape = reader.next_array<uint64_t>(rank);
            size_t size = field.type == float32 ? 4 : 1;
            for (const uint64_t extent : field.shape) size = size == 0 ? 0 : ByteReader(data).take(extent, size).size();
            field.bytes = ByteReader(data).take(size);
        }
    }

    bool has(std::string_view name) const { return fields_.contains(name); }

    const Field& field(std::string_view name) const {
        if (!has(name) || fields_.at(name).bytes.empty()) throw InputError(fmt::format("it has no field '{}'", name));
        return fields_.at(name);
    }

    std::vector<float> numbers(std::string_view name) const {
        const std::string_view bytes = field(name).bytes;
        std::vector<float> values = ByteReader(bytes).next_array<float>(bytes.size() / 4);
        if (field(name).type != float32 ||
            !std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
            throw InputError(fmt::format("its field '{}' should hold finite 32-bit floats", name));
        }
        return values;
    }

    std::vector<float> axis(std::string_view name) const {
        std::vector<float> values = numbers(name);
        if (std::ranges::adjacent_find(values, std::greater_equal<>()) != values.end())
            throw InputError(fmt::format("its field '{}' should rise", name));
        return values;
    }

    RglData::Grids grids(std::string_view name, const std::vector<uint64_t>& slices) const {
        const std::vector<uint64_t>& shape = field(name).shape;
        const size_t rank = slices.size();
        if (shape.size() != rank + 2 || !std::equal(slices.begin(), slices.end(), shape.begin()) ||
            std::min(shape[rank], shape[rank + 1]) < 2) {
            throw InputError(fmt::format("its field '{}' has a shape that does not fit the others", name));
        }
        return {static_cast<int>(shape[rank]), static_cast<int>(shape[rank + 1]), numbers(name)};
    }

private:
    static constexpr uint8_t float32 = 10;

    std::map<std::string_view, Field> fields_;
};

/// The colours that the spectra have under daylight.
RglData::Grids reduce_to_rgb(const RglData::Grids& spectra, const std::vector<float>& wavelengths) {
    const size_t count = wavelengths.size();
    const size_t slice = static_cast<size_t>(spectra.rows) * spectra.columns;
    RglData::Grids rgb{spectra.rows, spectra.columns, std::vector<float>(spectra.values.size() / count * 3)};
    std::vector<Spectrum> weights(count);
    size_t nearest = 0;
    for (int step = 0; step <= cie::longest_wavelength - cie::shortest_wavelength; ++step) {
        const double nanometres = cie::shortest_wavelength + step;
        while (nearest + 1 < count && 2 * nanometres > wavelengths[nearest] + wavelengths[nearest + 1]) ++nearest;
        weights[nearest] +=
            cie::xyz_to_rgb(cie::matching(nanometres) * (cie::daylight(nanometres) / cie::luminance_integral));
    }
    for (size_t i = 0; i < spectra.values.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel) {
            rgb.values[(i / slice / count * 3 + channel) * slice + i % slice] +=
                spectra.values[i] * weights[i / slice % count][channel];
        }
    }
    return rgb;
}

}  // namespace

RglData read_rgl(std::string_view bytes) {
    const TensorFile file(bytes);
    RglData data{file.axis("phi_i"), file.axis("theta_i"), file.grids("ndf", {}), file.grids("sigma", {})};
    const uint64_t azimuths = data.azimuths.size();
    const uint64_t polar_angles = data.polar_angles.size();
    data.vndf = file.grids("vndf", {azimuths, polar_angles});
    data.luminance = file.grids("luminance", {azimuths, polar_angles});
    if (file.has("rgb")) {
        data.rgb = file.grids("rgb", {azimuths, polar_angles, 3});
    } else {
        data.wavelengths = file.axis("wavelengths");
        data.spectra = file.grids("spectra", {azimuths, polar_angles, data.wavelengths.size()});
        data.rgb = reduce_to_rgb(data.spectra, data.wavelengths);
    }
    data.has_jacobian = file.field("jacobian").bytes[0] != 0;
    return data;
}

}  // namespace nacre
