#include <fmt/format.h>

#include "core/text/byte_reader.h"
#include "io/measured/measured_readers.h"

namespace nacre {

MerlData read_merl(std::string_view bytes) {
    constexpr std::array shape{MerlData::half_angles, MerlData::difference_angles, MerlData::azimuths};
    constexpr size_t count = size_t{shape[0]} * shape[1] * shape[2];
    ByteReader reader(bytes);
    if (reader.next<std::array<int, 3>>() != shape)
        throw InputError("it is not a MERL file, which starts with the sizes 90, 90 and 180");
    if (reader.rest().size() != 3 * count * sizeof(double)) {
        throw InputError(fmt::format("it has {} bytes, and a MERL file has 34992012; is it cut short?", bytes.size()));
    }
    const std::vector<double> planes = reader.next_array<double>(3 * count);
    constexpr std::array scales{1 / 1500.0, 1.15 / 1500, 1.66 / 1500};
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
