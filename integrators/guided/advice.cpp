#include "integrators/guided/advice.h"

#include "integrators/guided/caustic_survey.h"
#include "integrators/guided/guided_policy.h"
#include "integrators/guided/training.h"
#include "integrators/guided/trial.h"
#include "integrators/mis.h"

namespace nacre::guiding {

double gain_over(const Integrator& integrator, const Scene& scene, const std::function<bool()>& is_stopped) {
    const auto* mis = dynamic_cast<const wavefront::Mis*>(&integrator);
    if (mis == nullptr || mis->pixels_in_group() > 1) return 0;
    const auto packed = std::make_shared<wavefront::PackedScene>(scene, mis->rules());
    Film unused{FilmState({1, 1, {0, 0, 1, 1}})};
    RoundStart round{0, unused, is_stopped};
    const double by_lamps = choose_caustics(packed, *mis, Caustics::automatic, round).gain;
    // This many take about 100 MB.
    constexpr uint32_t paths = 50'000;
    const auto trained = train(packed, {}, paths, 0, round, [](const Guide&) { return unbounded; });
    if (!trained) return 0;
    const Trial trial(*packed, 1, round);
    const Trial::WorkerMaker guided = [&] { return make_guided_worker(packed, trained->guide); };
    const Trial::WorkerMaker unguided = [&] { return mis->make_worker(packed); };
    const Trial::Choice reuse = trial.choose_reuse(unguided);
    const double by_guide = trial.gain_from_guide(guided, reuse);
    return is_stopped() ? 0 : (by_guide > Trial::least_gain ? by_guide : 1) * reuse.gain * by_lamps;
}

}  // namespace nacre::guiding
