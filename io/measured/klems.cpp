#include <fmt/format.h>
#include <pugixml.hpp>

#include "core/colour/cie.h"
#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/measured/measured_readers.h"
#include "io/mitsuba/xml_file.h"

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
        const pugi::xml_node basis = definition.child("AngleBasis");
        read_basis(basis, basis != nullptr ? word_in(basis, "AngleBasisName")
                                           : word_in(layer.first_element_by_path("WavelengthData/WavelengthDataBlock"),
                                                     "ColumnAngleBasis"));
        for (const pugi::xml_node band : layer.children("WavelengthData")) {
            const auto component = component_of(band);
            if (!component) continue;
            for (const pugi::xml_node block : band.children("WavelengthDataBlock"))
                read_block(block, components_[*component]);
        }
        auto& [x, y, z] = components_;
        if (y.values.empty()) throw InputError("it has no data for the Visible wavelengths");
        for (Component& component : components_) add_reciprocal_transmission(component);
        if (!x.values.empty() && !z.values.empty()) find_colours();
        data_.values = std::move(y.values);
    }

    KlemsData take() { return std::move(data_); }

private:
    /// One of X, Y and Z, between all patches.
    struct Component {
        std::vector<float> values;
        /// The first index is the side of the light, and the second that of the viewer.
        std::array<std::array<bool, 2>, 2> has_block{};
    };

    /// Radiance names a component by its wavelength, and WINDOW by its detector. Other bands are not visible light.
    static std::optional<size_t> component_of(pugi::xml_node band) {
        const std::string wavelength = word_in(band, "Wavelength");
        const std::string detector = word_in(band, "DetectorSpectrum");
        if (wavelength == "cie-x" || (wavelength == "visible" && detector.ends_with(" x.dsp"))) return 0;
        if (wavelength == "cie-z" || (wavelength == "visible" && detector.ends_with(" z.dsp"))) return 2;
        return wavelength == "visible" || wavelength == "cie-y" ? std::optional<size_t>(1) : std::nullopt;
    }

    float& value(Component& component, int in_side, int in, int out_side, int out) const {
        return component
            .values[(static_cast<size_t>(in_side * data_.patches + in) * 2 + out_side) * data_.patches + out];
    }

    /// Reciprocity gives the way through that was not measured.
    void add_reciprocal_transmission(Component& component) const {
        for (const int side : {0, 1}) {
            if (component.has_block[side][1 - side] || !component.has_block[1 - side][side]) continue;
            component.has_block[side][1 - side] = true;
            for (int in = 0; in < data_.patches; ++in) {
                for (int out = 0; out < data_.patches; ++out)
                    value(component, side, in, 1 - side, out) = value(component, 1 - side, out, side, in);
            }
        }
    }

    /// As in Radiance, X = Y = Z is grey, and so is a block that lacks X or Z.
    void find_colours() {
        const auto& [x, y, z] = components_;
        const size_t patches = data_.patches;
        for (size_t i = 0; i < y.values.size(); ++i) {
            const size_t in_side = i / (2 * sqr(patches));
            const size_t out_side = i / patches % 2;
            const bool has_colour = x.has_block[in_side][out_side] && z.has_block[in_side][out_side];
            data_.colours.push_back(
                has_colour ? max(cie::xyz_to_rgb({0.950456 * x.values[i], y.values[i], 1.088754 * z.values[i]}), 0)
                           : y.values[i]);
        }
    }

    void add_ring(double upper, double count) {
        if (!(upper > reached_ && count >= 1 && count <= 360) || (count != 1 && std::fmod(count, 2) != 0))
            throw InputError("its rings must run outwards, each with 1 patch or an even number up to 360");
        const int patches = static_cast<int>(count);
        data_.rings.push_back({static_cast<float>(sqr(std::sin(radians(reached_)))),
                               static_cast<float>(sqr(std::sin(radians(upper)))), patches});
        for (int patch = 0; patch < patches; ++patch)
            opposite_.push_back(data_.patches + (patch + patches / 2) % patches);
        data_.patches += patches;
        reached_ = upper;
    }

    void read_basis(pugi::xml_node basis, const std::string& name) {
        for (const pugi::xml_node ring : basis.children("AngleBasisBlock"))
            add_ring(number_in(ring.child("ThetaBounds"), "UpperTheta"), number_in(ring, "nPhis"));
        // Each ring has its outer angle and its patches, as Radiance has them.
        static const std::map<std::string, std::vector<std::pair<double, int>>> standard{
            {"lbnl/klems full",
             {{5, 1}, {15, 8}, {25, 16}, {35, 20}, {45, 24}, {55, 24}, {65, 24}, {75, 16}, {90, 12}}},
            {"lbnl/klems half", {{6.5, 1}, {19.5, 8}, {32.5, 12}, {45.5, 16}, {58.5, 20}, {71.5, 12}, {90, 8}}},
            {"lbnl/klems quarter", {{9, 1}, {27, 8}, {45, 12}, {63, 12}, {90, 8}}}};
        if (data_.rings.empty()) {
            const auto named = standard.find(name);
            if (named == standard.end())
                throw InputError("its AngleBasis lists no rings, and is not LBNL/Klems Full, Half or Quarter");
            for (const auto& [upper, count] : named->second) add_ring(upper, count);
        }
        if (reached_ != 90) throw InputError("its AngleBasis does not reach 90 degrees");
    }

    void read_block(pugi::xml_node block, Component& component) const {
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
        component.has_block[side][transmits ? 1 - side : side] = true;
        component.values.resize(4 * sqr(patches));
        for (int in = 0; in < data_.patches; ++in) {
            for (int out = 0; out < data_.patches; ++out) {
                const double number = numbers[incident_by_row_ ? in * patches + out : out * patches + in];
                // The file counts incident light by the way that it travels.
                value(component, side, opposite_[in], transmits ? 1 - side : side, out) =
                    std::max(static_cast<float>(number), 0.f);
            }
        }
    }

    KlemsData data_;
    /// Each patch names the one half a turn away.
    std::vector<int> opposite_;
    bool incident_by_row_;
    /// The rings so far end at this angle.
    double reached_ = 0;
    std::array<Component, 3> components_;
};

}  // namespace

KlemsData read_klems(std::string_view text) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
        const std::vector<std::ptrdiff_t> ends = mitsuba::line_ends_of(text, result.encoding);
        throw InputError(fmt::format("it is not well-formed XML at line {}: {}; is it cut short?",
                                     std::ranges::lower_bound(ends, result.offset) - ends.begin() + 1,
                                     lower_case(result.description())));
    }
    const pugi::xml_node layer = document.first_element_by_path("WindowElement/Optical/Layer");
    if (!layer) throw InputError("it is not a Klems file: it has no WindowElement/Optical/Layer");
    return KlemsReader(layer).take();
}

}  // namespace nacre
