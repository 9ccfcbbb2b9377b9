#include "tests/support/measured_files.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <vector>

namespace nacre::test {
namespace {

template <class Number>
void append(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

std::string klems_block(const std::string& direction, double step) {
    std::string numbers;
    for (int i = 1; i <= 25; ++i) numbers += fmt::format("{}, ", i * step);
    return fmt::format(
        "<WavelengthData><Wavelength>Visible</Wavelength><WavelengthDataBlock><WavelengthDataDirection>{}"
        "</WavelengthDataDirection><ScatteringData>{}</ScatteringData></WavelengthDataBlock></WavelengthData>\n",
        direction, numbers);
}

std::string klems_ring(int patches, int upper) {
    return fmt::format(
        "<AngleBasisBlock><nPhis>{}</nPhis><ThetaBounds><UpperTheta>{}</UpperTheta></ThetaBounds></AngleBasisBlock>",
        patches, upper);
}

}  // namespace

std::string merl_of_indices() {
    std::string bytes;
    for (const int size : {90, 90, 180}) append(bytes, size);
    constexpr int cells = 90 * 90 * 180;
    for (int cell = 0; cell < cells; ++cell) append(bytes, 1.5 * (1 + std::floor(cell / (90. * 180))));
    for (int cell = 0; cell < cells; ++cell)
        append(bytes, 1.5 / 1.15 * (1 + cell / 180 % 90));  // NOLINT(*-integer-division)
    for (int cell = 0; cell < cells; ++cell) append(bytes, 1.5 / 1.66 * (1 + cell % 180));
    return bytes;
}

std::string rgl_of_constants(bool is_spectral) {
    struct Field {
        std::string name;
        std::vector<uint64_t> shape;
        std::vector<float> values;
    };
    std::vector<Field> fields{
        {"jacobian", {1}, {0}},
        {"phi_i", {1}, {0}},
        {"theta_i", {2}, {0, 1.5f}},
        {"ndf", {2, 2}, {1, 1, 1, 1}},
        {"sigma", {2, 2}, {1, 1, 1, 1}},
        {"vndf", {1, 2, 2, 3}, {0, 3, 1, 0, 3, 1, 0, 1, 2, 0, 2, 1}},
        {"luminance", {1, 2, 2, 2}, {1, 2, 3, 1, 2, 1, 1, 2}},
        {is_spectral ? "spectra" : "rgb", {1, 2, 3, 2, 2}, {.1f, .1f, .1f, .1f, .2f, .2f, .2f, .2f,
                                                            .3f, .3f, .3f, .3f, .1f, .1f, .1f, .1f,
                                                            .2f, .2f, .2f, .2f, .3f, .3f, .3f, .3f}}};
    if (is_spectral) fields.push_back({"wavelengths", {3}, {450, 550, 650}});
    constexpr size_t header_size = 512;
    constexpr uint8_t float32 = 10;
    std::string header("tensor_file\0\1\0", 14);
    std::string data;
    append(header, static_cast<uint32_t>(fields.size()));
    for (const auto& [name, shape, values] : fields) {
        append(header, static_cast<uint16_t>(name.size()));
        header += name;
        append(header, static_cast<uint16_t>(shape.size()));
        append(header, float32);
        append(header, uint64_t{header_size + data.size()});
        for (const uint64_t extent : shape) append(header, extent);
        for (const float value : values) append(data, value);
    }
    header.resize(header_size);
    return header + data;
}

std::string klems_of_counts() {
    return "<WindowElement><Optical><Layer><DataDefinition><IncidentDataStructure>Columns</"
           "IncidentDataStructure><AngleBasis>" +
           klems_ring(1, 30) + klems_ring(4, 90) + "</AngleBasis></DataDefinition>\n" +
           klems_block("Reflection Back", 0.01) + klems_block("Transmission Back", 0.001) +
           "</Layer></Optical></WindowElement>\n";
}

}  // namespace nacre::test
