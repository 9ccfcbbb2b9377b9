#include "integrators/wavefront/medium_stage.h"

#include "core/medium/free_flight.h"
#include "integrators/wavefront/equiangular.h"
#include "integrators/wavefront/shading.h"

namespace nacre::wavefront {
namespace {

/// Flights take their sets and streams of numbers from here on, far from those of any vertex.
constexpr uint32_t first_flight_set = 1u << 30;

media::FreeFlight<Floats> free_flight(const MediumStage::Departure& departure) {
    return {departure.medium.sigma_t, departure.medium.sigma_s, departure.paths.throughput};
}

}  // namespace

void MediumStage::start_wave(CameraBatch& batch) {
    batch_ = &batch;
    throughputs_.clear();
    scattered_.clear();
    lit_.clear();
}

void MediumStage::depart(Departure& departure, const PackSampler& sampler, RayPack& rays) const {
    const PathPack& paths = departure.paths;
    if (!any(paths.interior != 0)) return;
    departure.medium = interiors_.media(paths.interior, paths.wavelengths);
    departure.u = sampler.draw(paths.id, paths.bounce + first_flight_set);
    departure.reach = rays.reach;
    departure.distance = free_flight(departure).sample(departure.u.third, departure.u.pair.x);
    // Short rays are the quicker, and in a dense medium most are very short.
    rays.reach = select(has_any(departure.medium.binding, PackedScene::is_sealed), min(rays.reach, departure.distance),
                        rays.reach);
}

Mask MediumStage::fly(const Departure& departure, const RayPack& rays, const HitPack& hits, Mask wanted) {
    const PathPack& paths = departure.paths;
    const Mask is_inside = wanted && paths.interior != 0;
    if (!any(is_inside)) {
        throughputs_.append(paths.throughput, wanted);
        return false;
    }
    const Floats length = select(hits.found(), hits.distance, departure.reach);
    FlightPack flights{min(departure.distance, length), is_inside && departure.distance < length, 1};
    flights.weight = select(departure.medium.sigma_t.is_black(), 1,
                            free_flight(departure).weight(flights.distance, flights.scatters));
    (is_inside && departure.medium.is_scalar != 0).for_each([&](uint32_t lane) {
        Ray ray = rays[lane];
        ray.reach = length[lane];
        fly_alone(departure, ray, lane, flights);
    });

    VertexPack vertices = vertices_at(departure, rays, flights.distance, flights.weight);
    throughputs_.append(vertices.path.throughput, wanted);
    (flights.scatters && batch_->log != nullptr).for_each([&](uint32_t lane) {
        vertices.log_entry.set(lane, static_cast<uint32_t>(batch_->log->size()));
        batch_->log->push_back({.slot = paths.slot[lane],
                                .ray = rays[lane],
                                .distance = flights.distance[lane],
                                .shape = Hit::none,
                                .throughput = vertices.path.throughput[lane],
                                .medium = interiors_.origin_of(paths.interior[lane])});
    });
    const Mask is_lit = is_inside && !departure.medium.sigma_s.is_black() && Shading::can_be_lit(packed_, vertices) &&
                        packed_.rules.light_samples > 0 && packed_.scene.lights().tree().size() > 0;
    if (any(is_lit)) share_light_samples(departure, rays, length, is_lit, flights.distance, vertices);
    scattered_.append(vertices, flights.scatters && paths.segments < packed_.rules.most_segments &&
                                    !vertices.path.throughput.is_black());
    return flights.scatters;
}

void MediumStage::fly_alone(const Departure& departure, const Ray& ray, uint32_t lane, FlightPack& flights) const {
    const PathPack& paths = departure.paths;
    Rng rng = paths.id[lane].rng(first_flight_set + paths.bounce[lane]);
    const Medium::Flight flight =
        packed_.scene.fly(ray, interiors_[paths.interior[lane]], paths.throughput[lane],
                          {departure.u.pair.x[lane], departure.u.third[lane]}, rng, paths.wavelengths[lane]);
    flights.distance.set(lane, flight.distance);
    flights.scatters.set(lane, flight.scatters);
    flights.weight.set(lane, flight.weight);
    if (paths.segments[lane] >= packed_.rules.fewest_segments)
        batch_->add(paths.slot[lane], packed_.scene.layers().of_glowing_media(),
                    paths.throughput[lane] * flight.emitted);
}

VertexPack MediumStage::vertices_at(const Departure& departure, const RayPack& rays, Floats distance,
                                    const SpectrumPack& weight) const {
    VertexPack vertices{.path = departure.paths,
                        .direction = rays.direction,
                        .time = rays.time,
                        .ray_kind = rays.kind,
                        .binding = departure.medium.binding,
                        .intersection = 0};
    vertices.surface.position = generic::scaled_add(rays.direction, distance, rays.origin);
    vertices.surface.shading_normal = rays.direction;
    PathPack& paths = vertices.path;
    paths.throughput = paths.throughput * weight;
    paths.lossless_bounces = Roulette::count_in_medium(paths.lossless_bounces, paths.segments,
                                                       vertices.surface.position, packed_.scene.bounds());
    return vertices;
}

/// A free flight seldom ends near a lamp, where most light is scattered, so a second vertex is placed there to sample
/// the lights. The balance heuristic weighs the two. The second has the throughput that a flight would have had at its
/// place, so a policy treats both alike, and its own weights still sum to 1.
void MediumStage::share_light_samples(const Departure& departure, const RayPack& rays, Floats length, Mask wanted,
                                      Floats distance, VertexPack& scattered) {
    const PathPack& paths = departure.paths;
    // Nearly every camera ray gets a second vertex, and later rays seldom do. In a hazy room with small lamps, the
    // efficiency is flat from these efforts to four times as much.
    const Floats effort = select(paths.segments == 1, 2, 0.25f * paths.throughput.mean());
    const EquiangularSampler equiangular(packed_.scene.lights().tree(), rays, length, departure.medium.sigma_t.mean(),
                                         effort);
    const media::FreeFlight<Floats> flight = free_flight(departure);
    const auto share_at = [&](Floats place) {
        const Floats pdf = flight.pdf(place);
        return pdf / max(pdf + equiangular.density(place), 1e-35f);
    };
    scattered.light_share = select(wanted, share_at(distance), 1);

    const Floats place = equiangular.sample(departure.u.fourth, departure.u.pair.y, wanted);
    if (!any(wanted)) return;
    VertexPack lit = vertices_at(departure, rays, place, flight.weight(place, true));
    lit.binding = lit.binding | PackedScene::is_light_only;
    lit.light_share = share_at(place);
    lit_.append(lit, wanted);
}

}  // namespace nacre::wavefront
