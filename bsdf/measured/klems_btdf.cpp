#include "bsdf/btdf/btdf.h"
#include "bsdf/measured/measured_bsdfs.h"
#include "core/sampling/distribution.h"

namespace nacre {
namespace {

/// A thin sheet whose BSDF is constant between each pair of patches. A patch is sampled by the flux that it gets.
class MeasuredBtdf final : public Btdf {
public:
    explicit MeasuredBtdf(KlemsData data)
        : Btdf(Lobe::glossy_reflection | Lobe::glossy_transmission, {}, {}), data_(std::move(data)) {
        for (const KlemsData::Ring& ring : data_.rings) {
            for (int around = 0; around < ring.patches; ++around)
                patches_.push_back({ring, around, pi * (ring.outer - ring.inner) / static_cast<float>(ring.patches)});
        }
        std::vector<float> weights(2 * patches_.size());
        for (const Transport transport : {Transport::radiance, Transport::importance}) {
            for (size_t from = 0; from < weights.size(); ++from) {
                for (size_t to = 0; to < weights.size(); ++to)
                    weights[to] = value(from, to, transport).largest() * patches_[to % patches_.size()].projected_area;
                by_flux_[static_cast<size_t>(transport)].emplace_back(weights);
            }
        }
    }

private:
    struct Patch {
        KlemsData::Ring ring;
        int around;
        float projected_area;
    };

    Spectrum value(size_t of_wo, size_t of_wi, Transport transport) const {
        const size_t count = 2 * patches_.size();
        const size_t index = transport == Transport::radiance ? of_wi * count + of_wo : of_wo * count + of_wi;
        return data_.colours.empty() ? data_.values[index] : data_.colours[index];
    }

    size_t patch_of(const Vec3& w) const {
        const float sin_squared = sqr(w.x) + sqr(w.y);
        size_t first = w.z > 0 ? 0 : patches_.size();
        const KlemsData::Ring* ring = data_.rings.data();
        for (; ring != &data_.rings.back() && sin_squared >= ring->outer; ++ring) first += ring->patches;
        // A ring's first patch is centred on the tangent.
        return first +
               static_cast<int>(std::rint(turns_of(w.y, w.x) * static_cast<float>(ring->patches))) % ring->patches;
    }

    const Distribution& by_flux(size_t of_wo, const Boundary& boundary) const {
        return by_flux_[static_cast<size_t>(boundary.transport())][of_wo];
    }

    BsdfValue flux(const Vec3& wo, const Vec3& wi, const Boundary& boundary) const override {
        const size_t from = patch_of(wo);
        const size_t to = patch_of(wi);
        return {value(from, to, boundary.transport()), by_flux(from, boundary).probability(to) * std::abs(wi.z) /
                                                           patches_[to % patches_.size()].projected_area};
    }

    std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const override {
        const uint32_t to = by_flux(patch_of(wo), boundary).sample(u.lobe).index;
        const Patch& patch = patches_[to % patches_.size()];
        const float sin_squared = mix(patch.ring.inner, patch.ring.outer, u.direction.x);
        const float turns =
            (static_cast<float>(patch.around) + u.direction.y - 0.5f) / static_cast<float>(patch.ring.patches);
        const Vec3 wi = spherical_direction(std::sqrt(sin_squared),
                                            safe_sqrt(1 - sin_squared) * (to < patches_.size() ? 1.f : -1.f), turns);
        return weigh_flux(wo, wi, same_side(wo, wi) ? Lobe::glossy_reflection : Lobe::glossy_transmission, boundary);
    }

    float albedo_estimate(const Vec3& wo) const override {
        return static_cast<float>(by_flux_[0][patch_of(wo)].total()) + 1e-3f;
    }

    KlemsData data_;
    /// They cover one hemisphere.
    std::vector<Patch> patches_;
    /// These are indexed by transport, and by the patch of wo.
    std::array<std::vector<Distribution>, 2> by_flux_;
};

}  // namespace

const Bsdf& make_measured(KlemsData data, Builder& builder) { return builder.keep<MeasuredBtdf>(std::move(data)); }

}  // namespace nacre
