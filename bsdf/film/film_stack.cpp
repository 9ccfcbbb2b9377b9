#include "bsdf/film/film_stack.h"

#include <complex>

#include "core/colour/cie.h"
#include "core/math/trigonometry.h"

namespace nacre {
namespace {

using Complex = std::complex<double>;

// The standard operators check for infinities, which takes most of their time.
Complex times(Complex a, Complex b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
double power(Complex a) { return sqr(a.real()) + sqr(a.imag()); }
Complex inverse(Complex a) { return std::conj(a) * (1 / power(a)); }

/// A wave in one medium. What is in pairs is for the s and the p polarisation.
struct Wave {
    /// The index times the cosine.
    Complex q;
    std::array<Complex, 2> admittance;

    Wave(Complex index, double lateral_squared) {
        const Complex squared = times(index, index);
        // The small loss picks the decaying root, and keeps q from 0 at a critical angle.
        q = std::sqrt(squared - lateral_squared + Complex(0, 1e-14));
        admittance = {q, times(q, inverse(squared))};
    }
};

/// A boundary's amplitude reflectances, and what lies behind it.
struct Step {
    std::array<Complex, 2> reflection;
    /// The phase across the film behind it, over the wavenumber.
    Complex path;
};

struct Shares {
    float reflected = 0;
    float transmitted = 0;
};

/// `steps` run from the last boundary to the first.
Shares interfere(std::span<const Step> steps, double wavenumber, std::array<double, 2> admittance_ratio) {
    std::array<Complex, 2> r = steps[0].reflection;
    std::array<double, 2> t{power(1.0 + r[0]), power(1.0 + r[1])};
    for (const auto& [a, path] : steps.subspan(1)) {
        const double turns = wavenumber * path.real() * std::numbers::inv_pi;
        const auto [sin, cos] = sin_cos_turns(static_cast<float>(turns - std::floor(turns)));
        const double decay = path.imag() > 1e-3 ? std::exp(-2 * wavenumber * path.imag()) : 1;
        const Complex round_trip = Complex(cos, sin) * (decay * (1.5 - 0.5 * (sqr<double>(cos) + sqr<double>(sin))));
        for (size_t p = 0; p < 2; ++p) {
            const Complex returning = times(r[p], round_trip);
            const Complex resonance = inverse(1.0 + times(a[p], returning));
            t[p] *= power(1.0 + a[p]) * decay * power(resonance);
            r[p] = times(a[p] + returning, resonance);
        }
    }
    return {static_cast<float>(power(r[0]) + power(r[1])) / 2,
            static_cast<float>(t[0] * admittance_ratio[0] + t[1] * admittance_ratio[1]) / 2};
}

}  // namespace

std::vector<FilmStack::Band> FilmStack::visible_bands(std::span<const Film> films, float thickness_scale) {
    constexpr double lowest = 1 / 760.0;
    constexpr double highest = 1 / 385.0;
    double fringes = 0;
    for (const Film& film : films) fringes += 2.0 * film.eta * film.thickness * thickness_scale * (highest - lowest);
    // Even in the wavenumber, as the fringes are. Several films resonate more sharply than one.
    double bands_in_fringe = films.size() > 1 ? 6 : 3;
    // So does a film whose faces reflect well. With n bands in a fringe, the error is about the n-th power of that
    // reflectance.
    for (const Film& film : films)
        bands_in_fringe =
            std::max(bands_in_fringe, std::log(0.005) / std::log(sqr((film.eta - 1.0) / (film.eta + 1.0)) + 1e-30));
    const int count = static_cast<int>(std::min(32 + bands_in_fringe * fringes, 1024.0));
    std::vector<Band> bands;
    Spectrum total;
    for (int band = 0; band < count; ++band) {
        const double nanometres = 1 / mix(lowest, highest, (band + 0.5) / count);
        bands.push_back({2 * std::numbers::pi / nanometres,
                         cie::xyz_to_rgb(cie::matching(nanometres) * (cie::daylight(nanometres) * sqr(nanometres)))});
        total += bands.back().weight;
    }
    for (Band& band : bands) band.weight /= total;
    return bands;
}

std::array<FilmStack::Band, Spectrum::channels> FilmStack::bands_at(Spectrum nanometres) {
    const auto band = [&](int channel, Spectrum weight) {
        return Band{2 * std::numbers::pi / nanometres[channel], weight};
    };
    return {band(0, {1, 0, 0}), band(1, {0, 1, 0}), band(2, {0, 0, 1})};
}

Coating::Split FilmStack::split(float cosine, const Substrate& substrate, bool from_front,
                                float thickness_scale) const {
    thread_local std::vector<Step> steps;
    const auto through_spectrum = [&](Complex inner, Spectrum wanted) {
        const Complex near = from_front ? substrate.outer : inner;
        const double lateral_squared = power(near) * (1 - sqr(std::clamp<double>(cosine, 1e-4, 1)));
        const Wave last(from_front ? inner : substrate.outer, lateral_squared);
        Wave behind = last;
        Complex path;
        steps.clear();
        for (size_t i = 0; i <= films_.size(); ++i) {
            const Film* film = i == films_.size() ? nullptr : &films_[from_front ? films_.size() - 1 - i : i];
            const Wave wave(film != nullptr ? Complex(film->eta, film->k) : near, lateral_squared);
            const auto reflection = [&](size_t p) {
                return times(wave.admittance[p] - behind.admittance[p],
                             inverse(wave.admittance[p] + behind.admittance[p]));
            };
            steps.push_back({{reflection(0), reflection(1)}, path});
            if (film != nullptr) path = wave.q * (double{film->thickness} * thickness_scale);
            behind = wave;
        }
        const auto ratio = [&](size_t p) { return last.admittance[p].real() / behind.admittance[p].real(); };
        std::pair<Spectrum, Spectrum> sum;
        for (const auto& [wavenumber, weight] : bands_) {
            if ((weight * wanted).is_black()) continue;
            const auto [reflected, transmitted] = interfere(steps, wavenumber, {ratio(0), ratio(1)});
            sum.first += weight * reflected;
            sum.second += weight * transmitted;
        }
        return sum;
    };

    // An RGB index says nothing of the wavelengths in between, so each channel keeps its own across the spectrum.
    const auto index = [&](int channel) {
        return Complex(std::max(substrate.eta[channel], 1e-6f), substrate.k[channel]);
    };
    std::array<std::pair<Spectrum, Spectrum>, Spectrum::channels> sums;
    for (int channel = 0; channel < Spectrum::channels; ++channel) {
        const Spectrum alike =
            Spectrum::generate([&](int other) { return index(other) == index(channel) ? 1.f : 0.f; });
        sums[channel] = channel > 0 && index(channel) == index(0) ? sums[0] : through_spectrum(index(channel), alike);
    }
    const Spectrum reflected =
        min(max(Spectrum::generate([&](int channel) { return sums[channel].first[channel]; }), 0), 1);
    return make_split(
        reflected,
        min(max(Spectrum::generate([&](int channel) { return sums[channel].second[channel]; }), 0), 1 - reflected));
}

}  // namespace nacre
