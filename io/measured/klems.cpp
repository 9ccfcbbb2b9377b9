#include <fmt/format.h>
#include <pugixml.hpp>

#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/files.h"
#include "io/measured/measured_readers.h"

namespace nacre {
namespace {

std::string word_in(pugi::xml_node node, const char* child) { return lower_case(trim(node.child_value(child))); }

double number_in(pugi::xml_node node, const char* child) {
    return blame({}, fmt::format("<{}>", child), [&] { return parse_number(node.child_value(child)); });
}

class KlemsReader {
public:
    explicit KlemsReader(pugi::xml_node layer) {
        const pugi::xml_node definition = layer.child("DataDefinition");
        const std::string structure = word_in(definition, "IncidentDataStructure");
        if (structure != "columns" && structure != "rows") {
            throw InputError(fmt::format(
                "its IncidentDataStructure is '{}', and Nacre reads Klems matrices: Columns or Rows", structure));
        }
        incident_by_row_ = structure == "rows";
        read_basis(definition.child("AngleBasis"));
        for (const pugi::xml_node band : layer.children("WavelengthData")) {
            if (word_in(band, "Wavelength") != "visible") continue;
            for (const pugi::xml_node block : band.children("WavelengthDataBlock")) read_block(block);
        }
        if (data_.values.empty()) throw InputError("it has no data for the Visible wavelengths");
        // Reciprocity gives the way through that was not measured.
        for (const int side : {0, 1}) {
            if (has_transmission_[side]) continue;
            for (int in = 0; in < data_.patches; ++in) {
                for (int out = 0; out < data_.patches; ++out)
                    value(side, in, 1 - side, out) = value(1 - side, out, side, in);
            }
        }
    }

    KlemsData take() { return std::move(data_); }

private:
    float& value(int in_side, int in, int out_side, int out) {
        return data_.values[(static_cast<size_t>(in_side * data_.patches + in) * 2 + out_side) * data_.patches + out];
    }

    void read_basis(pugi::xml_node basis) {
        double reached = 0;
        for (const pugi::xml_node ring : basis.children("AngleBasisBlock")) {
            const double upper = number_in(ring.child("ThetaBounds"), "UpperTheta");
            const double count = number_in(ring, "nPhis");
            if (!(upper > reached && count >= 1 && count <= 360) || (count != 1 && std::fmod(count, 2) != 0)) {
                throw InputError("its rings must run outwards, each with 1 patch or an even number up to 360");
            }
            const int patches = static_cast<int>(count);
            data_.rings.push_back({static_cast<float>(sqr(std::sin(radians(reached)))),
                                   static_cast<float>(sqr(std::sin(radians(upper)))), patches});
            for (int patch = 0; patch < patches; ++patch)
                opposite_.push_back(data_.patches + (patch + patches / 2) % patches);
            data_.patches += patches;
            reached = upper;
        }
        if (reached != 90) throw InputError("its AngleBasis does not reach 90 degrees");
    }

    void read_block(pugi::xml_node block) {
        const std::string direction = word_in(block, "WavelengthDataDirection");
        const std::vector<double> numbers = parse_numbers(block.child_value("ScatteringData"));
        const size_t patches = data_.patches;
        if (numbers.size() != sqr(patches)) {
            throw InputError(
                fmt::format("its '{}' has {} numbers, and should have {}", direction, numbers.size(), sqr(patches)));
        }
        const bool transmits = direction.starts_with("transmission");
        // In Radiance's frame, the front is the lower side.
        const int side = direction.ends_with("front") ? 1 : 0;
        if ((!transmits && !direction.starts_with("reflection")) || (side == 0 && !direction.ends_with("back"))) {
            throw InputError(fmt::format("unknown WavelengthDataDirection '{}'", direction));
        }
        if (transmits) has_transmission_[side] = true;
        data_.values.resize(4 * sqr(patches));
        for (int in = 0; in < data_.patches; ++in) {
            for (int out = 0; out < data_.patches; ++out) {
                const double number = numbers[incident_by_row_ ? in * patches + out : out * patches + in];
                // The file counts incident light by the way that it travels.
                value(side, opposite_[in], transmits ? 1 - side : side, out) =
                    std::max(static_cast<float>(number), 0.f);
            }
        }
    }

    KlemsData data_;
    /// Each patch names the one half a turn away.
    std::vector<int> opposite_;
    bool incident_by_row_;
    std::array<bool, 2> has_transmission_{};
};

}  // namespace

KlemsData read_klems(std::string_view text) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
        throw InputError(fmt::format("it is not well-formed XML at line {}: {}; is it cut short?",
                                     line_at(text, result.offset), lower_case(result.description())));
    }
    const pugi::xml_node layer = document.first_element_by_path("WindowElement/Optical/Layer");
    if (!layer) throw InputError("it is not a Klems file: it has no WindowElement/Optical/Layer");
    return KlemsReader(layer).take();
}

}  // namespace nacre
