#include "core/sampling/sampler.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Independent final : public Sampler {
public:
    using Sampler::Sampler;

    void draw(std::span<const SampleId> ids, uint32_t set, std::span<Sample4> samples) const override {
        for (size_t i = 0; i < ids.size(); ++i) {
            const uint32_t stream = combine_keys(ids[i].key, set);
            const auto number = [&](uint32_t dimension) {
                return bits_to_unit(combine_keys(mix_bits(stream + dimension), ids[i].index ^ stream));
            };
            samples[i] = {{number(0), number(1)}, number(2), number(3)};
        }
    }
};

const Registration<Independent> registration("independent", "plain random numbers");

}  // namespace
}  // namespace nacre
