#include "bsdf/btdf/dispersion.h"

#include "core/colour/cie.h"
#include "core/colour/curves.h"
#include "core/scene/coercion.h"

namespace nacre::spectral {

namespace {

// These are Fraunhofer's lines, in nanometres.
constexpr double blue_line = 486.13;
constexpr double yellow_line = 587.56;
constexpr double red_line = 656.27;

/// Sellmeier's formula is n^2 = 1 + the sum of b x / (x - c), where x is the squared wavelength in micrometres.
struct Glass {
    std::string_view name;
    std::array<double, 4> b;
    std::array<double, 4> c;

    double index_at(double nanometres) const {
        const double x = sqr(nanometres / 1000);
        double squared = 1;
        for (size_t term = 0; term < b.size(); ++term) squared += b[term] * x / (x - c[term]);
        return std::sqrt(squared);
    }
};

// The first eight are from Schott's catalogue. The others are by Malitson (1965), Malitson and Dodge (1972), Peter
// (1923), and Daimon and Masumura (2007, at 20 degrees).
constexpr auto glasses = std::to_array<Glass>({
    {"BK7", {1.03961212, 0.231792344, 1.01046945}, {0.00600069867, 0.0200179144, 103.560653}},
    {"BAF10", {1.5851495, 0.143559385, 1.08521269}, {0.00926681282, 0.0424489805, 105.613573}},
    {"FK51A", {0.971247817, 0.216901417, 0.904651666}, {0.00472301995, 0.0153575612, 168.68133}},
    {"LASF9", {2.00029547, 0.298926886, 1.80691843}, {0.0121426017, 0.0538736236, 156.530829}},
    {"F2", {1.34533359, 0.209073176, 0.937357162}, {0.00997743871, 0.0470450767, 111.886764}},
    {"SF5", {1.52481889, 0.187085527, 1.42729015}, {0.011254756, 0.0588995392, 129.141675}},
    {"SF10", {1.62153902, 0.256287842, 1.64447552}, {0.0122241457, 0.0595736775, 147.468793}},
    {"SF11", {1.73759695, 0.313747346, 1.89878101}, {0.013188707, 0.0623068142, 155.23629}},
    {"silica", {0.6961663, 0.4079426, 0.8974794}, {0.00467914826, 0.0135120631, 97.9340025}},
    {"sapphire", {1.4313493, 0.65054713, 5.3414021}, {0.00527992610, 0.0142382647, 325.017834}},
    {"diamond", {0.3306, 4.3356}, {0.030625, 0.011236}},
    {"water",
     {0.5684027565, 0.1726177391, 0.02086189578, 0.1130748688},
     {0.005101829712, 0.01821153936, 0.02620722293, 10.69792721}},
});

const Glass& find_glass(std::string_view name) {
    std::array<std::string_view, glasses.size()> names;
    std::ranges::transform(glasses, names.begin(), &Glass::name);
    // Schott puts N- before the names of its lead-free glasses.
    if (name.starts_with("N-") || name.starts_with("n-")) name.remove_prefix(2);
    return glasses[as_choice(std::string(name), names)];
}

/// Gives Cauchy's A + B / wavelength^2.
double cauchy_index(double nanometres, double yellow_index, double abbe) {
    const double b = (yellow_index - 1) / abbe / (1 / sqr(blue_line) - 1 / sqr(red_line));
    return yellow_index + b * (1 / sqr(nanometres) - 1 / sqr(yellow_line));
}

}  // namespace

void DispersiveSettings::declare(Parameters& parameters) {
    DielectricSettings::declare(parameters);
    parameters
        .add(abbe, "abbe", "lower parts the colours more: 64 for crown glass, 25 for dense flint; 0 is none", {0, 1000})
        .constant();
    parameters.add(glass, "glass",
                   "in place of int_ior and abbe: BK7, BAF10, FK51A, LASF9, F2, SF5, SF10, SF11, silica, sapphire, "
                   "diamond or water");
}

void DispersiveSettings::prepare(const Preparation& preparation) {
    if (!glass.empty()) {
        if (abbe > 0 || preparation.is_given("int_ior"))
            throw InputError("a named 'glass' has its own int_ior and abbe");
        const Glass& named = find_glass(glass);
        indices.inner = static_cast<float>(named.index_at(yellow_line));
        preparation.follow_curve(
            &indices.inner, [&] { return tabulate([&](double nanometres) { return named.index_at(nanometres); }); });
    } else if (abbe > 0) {
        if (preparation.varies(indices.inner)) throw InputError("with an 'abbe', its 'int_ior' must be one number");
        disperse(indices.inner, abbe, preparation);
    }
}

void disperse(float& index, float abbe, const Preparation& preparation) {
    const auto index_at = [&](double nanometres) { return cauchy_index(nanometres, index, abbe); };
    for (const double end : {cie::shortest_wavelength, cie::longest_wavelength}) {
        if (!index_range.contains(static_cast<float>(index_at(end))))
            throw InputError("its 'abbe' is so low that the index would not stay " + index_range.describe());
    }
    preparation.follow_curve(&index, [&] { return tabulate(index_at); });
}

}  // namespace nacre::spectral
