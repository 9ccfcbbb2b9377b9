#include <fmt/format.h>

#include "core/text/byte_reader.h"
#include "io/measured/measured_readers.h"

namespace nacre {

namespace {

constexpr std::array shape{MerlData::half_angles, MerlData::difference_angles, MerlData::azimuths};
constexpr size_t count = size_t{shape[0]} * shape[1] * shape[2];
constexpr std::array scales{1 / 1500.0, 1.15 / 1500, 1.66 / 1500};

}  // namespace

std::string merl_bytes(const MerlData& data) {
    std::vector<double> planes(3 * count);
    for (size_t i = 0; i < planes.size(); ++i) {
        const double value = data.values[i % count][static_cast<int>(i / count)];
        planes[i] = value < 0 ? -1 : value / scales[i / count];
    }
    return std::string(reinterpret_cast<const char*>(shape.data()), sizeof shape)
        .append(reinterpret_cast<const char*>(planes.data()), planes.size() * sizeof(double));
}

MerlData read_merl(std::string_view bytes) {
    ByteReader reader(bytes);
    if (reader.next<std::array<int, 3>>() != shape)
        throw InputError("it is not a MERL file, which starts with the sizes 90, 90 and 180");
    if (reader.rest().size() != 3 * count * sizeof(double)) {
        throw InputError(fmt::format("it has {} bytes, and a MERL file has 34992012; is it cut short?", bytes.size()));
    }
    const std::vector<double> planes = reader.next_array<double>(3 * count);
    MerlData data{std::vector<Spectrum>(count)};
    for (size_t cell = 0; cell < count; ++cell) {
        const Spectrum value = Spectrum::generate(
            [&](int channel) { return static_cast<float>(planes[channel * count + cell] * scales[channel]); });
        if (!value.is_finite()) throw InputError(fmt::format("its value number {} is not finite", cell));
        // A negative value stands for one that was not measured.
        data.values[cell] = max(value, 0);
    }
    return data;
}

}  // namespace nacre
