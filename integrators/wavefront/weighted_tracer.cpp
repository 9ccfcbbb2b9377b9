#include "integrators/wavefront/weighted_tracer.h"

#include "integrators/path/path_vertex.h"
#include "integrators/session.h"
#include "integrators/wavefront/shading.h"

namespace nacre::wavefront {
namespace {

class WeightedPolicy final : public Policy {
public:
    WeightedPolicy(const WeightedTracer& tracer, const PackedScene& packed)
        : tracer_(tracer),
          packed_(packed),
          rules_(packed.rules),
          light_samples_(static_cast<float>(rules_.light_samples)) {}

    Floats emission_weight(const PathPack& paths, const EmitterPack& emitters) const override {
        const PreviousVertex& from = paths.previous;
        const Floats chance = packed_.lights.group_probability(from.position, from.normal, emitters.group);
        return tracer_.bsdf_sample_weight(from.scatter_pdf, light_samples_ * chance * emitters.pdf);
    }

    void shade(Wavefront& wavefront, const VertexPack& vertices, Mask wanted) override {
        const PathPack& paths = vertices.path;
        Shading shading(wavefront, vertices, paths.id, wanted);
        // Every bounce has the same sets whatever it uses, which keeps dimensions aligned from path to path.
        const Uints first_set = paths.bounce * (1 + rules_.light_samples);
        const Mask is_lit = wanted && Shading::can_be_lit(packed_, vertices);
        for (uint32_t i = 0; i < rules_.light_samples && any(is_lit); ++i)
            sample_light(shading, vertices, wavefront.draw(paths.id, first_set + 1 + i), is_lit);
        if (const Mask scatters = wanted && Shading::can_scatter(vertices); any(scatters))
            scatter(shading, vertices, wavefront.draw(paths.id, first_set), scatters);
    }

private:
    void sample_light(Shading& shading, const VertexPack& vertices, const Sample4Pack& u, Mask wanted) const {
        const auto [group, chance] = packed_.lights.choose_group(vertices.surface, u.third);
        const LightSamplePack light = packed_.lights.sample(group, vertices.surface, vertices.time, u.fourth, u.pair,
                                                            vertices.path.wavelengths, wanted);
        const Mask is_drawn = light.pdf != 0;
        const auto [f, pdf] = shading.evaluate(light.direction, is_drawn);
        const Floats light_pdf = light_samples_ * chance * light.pdf;
        const Floats bsdf_pdf = select(light.is_delta || pdf == 0, 0, after_roulette(vertices, pdf, f / pdf));
        const SpectrumPack estimate =
            f * light.radiance * (tracer_.light_sample_weight(light_pdf, bsdf_pdf) / light_pdf);
        shading.add_if_visible(light, vertices.path.throughput * estimate, vertices.path.slot,
                               is_drawn && !f.is_black() && !estimate.is_black());
    }

    void scatter(Shading& shading, const VertexPack& vertices, const Sample4Pack& u, Mask alive) const {
        const ScatteringPack sample = shading.sample(u.pair, u.third, alive);
        const Mask has_rival = !sample.is_delta() && rules_.light_samples > 0;
        PathPack next = shading.scattered(
            sample, select(has_rival, after_roulette(vertices, sample.value.pdf, sample.weight), 0), 0, alive);
        next.throughput = next.throughput * sample.weight;
        const Floats chance = survival_chance(next, next.throughput);
        // A path whose throughput is NaN must go on, to be reported.
        alive = alive && (u.fourth < chance || !(next.throughput.mean() < infinity));
        next.throughput = next.throughput / chance;
        shading.extend(next, sample, alive);
    }

    Floats survival_chance(const PathPack& paths, const SpectrumPack& throughput) const {
        return rules_.roulette.survival_chance<Floats>(throughput * sqr(paths.eta), paths.segments,
                                                       paths.lossless_bounces);
    }

    /// Gives the density with which a direction is drawn and then survives. Were MIS to rely on a strategy that
    /// roulette has thinned out, its few survivors would be fireflies.
    Floats after_roulette(const VertexPack& vertices, Floats pdf, const SpectrumPack& weight) const {
        const Floats chance = survival_chance(vertices.path, vertices.path.throughput * weight);
        return select(has_any(vertices.binding, PackedScene::is_stochastic), pdf, pdf * chance);
    }

    const WeightedTracer& tracer_;
    const PackedScene& packed_;
    const PathRules& rules_;
    float light_samples_;
};

/// Its workers share the scene's tables.
class WeightedSession final : public Session {
public:
    WeightedSession(const WeightedTracer& tracer, const Scene& scene)
        : tracer_(tracer), packed_(std::make_shared<PackedScene>(scene, tracer.rules())) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override { return tracer_.make_worker(packed_); }

    uint32_t pixels_in_group() const override { return tracer_.pixels_in_group(); }

private:
    const WeightedTracer& tracer_;
    std::shared_ptr<const PackedScene> packed_;
};

}  // namespace

std::unique_ptr<Integrator::Worker> WeightedTracer::make_worker(const Scene& scene) const {
    return WeightedSession(*this, scene).make_worker();
}

std::unique_ptr<Integrator::Worker> WeightedTracer::make_worker(
    const std::shared_ptr<const PackedScene>& packed) const {
    return std::make_unique<Wavefront>(packed, std::make_unique<WeightedPolicy>(*this, *packed));
}

std::unique_ptr<Session> WeightedTracer::start(const Scene& scene, const RenderIdentity& /*identity*/) const {
    return std::make_unique<WeightedSession>(*this, scene);
}

bool WeightedTracer::step(PathVertex& vertex) const {
    vertex.for_each_emitter([&](const EmitterHit& emitter) {
        const bool has_rival = vertex.follows_light_sampling();
        vertex.add(emitter.radiance *
                   (has_rival ? bsdf_sample_weight(vertex.bsdf_pdf(), vertex.light_pdf(emitter))[0] : 1));
    });
    if (!vertex.find_bsdf()) return false;
    vertex.for_each_light_sample([&](const LightConnection& light) {
        vertex.add_if_visible(light, light_sample_weight(light.light_pdf, light.bsdf_pdf)[0]);
    });
    return vertex.scatter() && vertex.survive_roulette();
}

}  // namespace nacre::wavefront
