#pragma once

#include "integrators/bidirectional/photon_map.h"
#include "integrators/bidirectional/walk.h"
#include "integrators/session.h"

namespace nacre::bidirectional {

struct PhotonSettings : Integrator::Settings {
    int photon_count = 0;
    float initial_radius = 0;
    float alpha = 2.f / 3;

    void declare(Parameters& parameters);
};

/// Gives each sample of the picture its own photon map, whose radius follows from the sample's index alone (Knaus and
/// Zwicker 2011). The picture is then a plain mean, which resumes and shards like any other.
class PhotonSession : public Session {
public:
    /// `is_weighed` says whether the photons need their sums for multiple importance sampling.
    PhotonSession(const Scene& lit, const PhotonSettings& rules, const RenderIdentity& identity, bool is_weighed);

    uint32_t end_of_round(uint32_t sample) const override { return sample + 1; }
    std::optional<float> instant() const override { return time_; }
    std::optional<float> wavelength_number() const override { return wavelength_number_; }
    void prepare(RoundStart& start) override;

    /// Gives the area of a search, times the count of the photons' paths.
    double merging_area() const { return pi * sqr<double>(radius_) * paths_; }

    /// Calls `visit(photon, density)` with each photon that lights a vertex. The density turns f cos x flux into
    /// radiance.
    template <class Visit>
    void for_each_arriving(const WalkVertex& at, Visit visit) const {
        // Epanechnikov's kernel.
        const float peak = 2 / (pi * sqr(radius_));
        photons_.for_each_near(at.surface.position, [&](const Photon& photon, float distance_share) {
            // The back of a thin wall is left out. The next wall of a corner counts, and makes up for the part of
            // the disk that it cuts off.
            constexpr float opposed = -0.1f;
            if (dot(photon.normal, at.surface.normal) < opposed) return;
            if (uint64_t{at.segments} + photon.segments > settings.most_segments()) return;
            const float cosine = std::max(at.cosine(photon.back), std::abs(dot(photon.back, photon.normal)));
            const float share =
                (1 - distance_share) * at.surface.wavelengths.joined_with(photon.is_secondary_terminated);
            if (cosine > 0) visit(photon, peak * share / cosine);
        });
    }

    const Scene& scene;
    const PhotonSettings& settings;

private:
    static constexpr uint32_t paths_in_list = 128;

    /// Fills one list, and returns the rays that it took.
    uint64_t emit(uint32_t key, size_t list);

    RenderIdentity identity_;
    bool is_weighed_;
    uint32_t key_;
    uint32_t paths_;
    float first_radius_;
    float radius_ = 0;
    float time_ = 0;
    /// Photons can light only paths of their own wavelengths, so a round has one set.
    float wavelength_number_ = 0;
    spectral::Wavelengths wavelengths_;
    std::vector<std::vector<Photon>> lists_;
    PhotonMap photons_;
};

}  // namespace nacre::bidirectional
