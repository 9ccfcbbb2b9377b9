#include "integrators/wavefront/interior_table.h"

#include "bsdf/subsurface/subsurface.h"

namespace nacre::wavefront {

void InteriorTable::forget() {
    interiors_.clear();
    media_.clear();
    numbers_.clear();
    entered_.clear();
    crossings_.fill({Crossing{.from = Hit::none}, 0});
    number_of({});
}

void InteriorTable::read_spectra(MediumPack& pack, Uints number, const spectral::WavelengthPack& wavelengths) const {
    (number != 0 && pack.is_scalar == 0).for_each([&](uint32_t lane) {
        const Medium* medium = interiors_[number[lane]].medium();
        if (medium == nullptr) return;
        const Medium::Coefficients own = medium->coefficients(wavelengths[lane]);
        pack.sigma_t.set(lane, own.sigma_t);
        pack.sigma_s.set(lane, own.sigma_s);
    });
}

const Medium* InteriorTable::origin_of(uint32_t number) const {
    const Medium* medium = interiors_[number].medium();
    const auto* entered = dynamic_cast<const EnteredMedium*>(medium);
    return entered != nullptr ? &entered->typical : medium;
}

uint32_t InteriorTable::number_of(const Interior& interior) {
    const auto [known, is_new] = numbers_.try_emplace(interior, static_cast<uint32_t>(interiors_.size()));
    if (!is_new) return known->second;
    interiors_.push_back(interior);
    const Medium* medium = interior.medium();
    MediumPack row{.binding = medium != nullptr ? packed_.binding_of(*origin_of(known->second)) : 0};
    if (medium != nullptr && medium->is_homogeneous() && !medium->emits()) {
        row.sigma_t = SpectrumPack(medium->sigma_t());
        row.sigma_s = SpectrumPack(medium->sigma_s());
    } else {
        row.is_scalar = interior.is_clear() ? 0 : 1;
    }
    media_.append_one(row);
    return known->second;
}

uint32_t InteriorTable::beyond(uint32_t number, const Surface& surface, const Vec3& arriving, const Vec3& leaving) {
    const Nesting& nesting = packed_.scene.nesting();
    const Interior next = nesting.beyond(interiors_[number], surface, arriving, leaving);
    const media::Subsurface* textured = packed_.scene.textured_subsurface(surface.shape_index);
    if (textured != nullptr && next.holds(textured->typical_medium())) {
        const Medium& typical = textured->typical_medium();
        // A ray that is reflected inside keeps the medium that it has entered.
        const bool stays_inside = origin_of(number) == &typical && dot(arriving, surface.normal) > 0;
        return number_of(next.replacing(typical, stays_inside
                                                     ? *interiors_[number].medium()
                                                     : entered_.emplace_back(textured->medium_at(surface), typical)));
    }
    const uint32_t found = number_of(next);
    if (!nesting.has_priorities() && next.instance() == Hit::none) {
        const Crossing crossing{number, surface.shape_index, dot(arriving, surface.normal) < 0,
                                dot(leaving, surface.normal) < 0};
        crossings_[place_of(crossing)] = {crossing, found};
    }
    return found;
}

}  // namespace nacre::wavefront
