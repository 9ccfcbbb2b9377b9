#include "core/sampling/sampler.h"
#include "core/scene/registration.h"
#include "core/simd/sample_pack.h"

namespace nacre {
namespace {

template <class Sample, class Bits>
Sample hashed_numbers(Bits key, Bits index, Bits set) {
    const Bits stream = generic::combine_keys(key, set);
    const auto number = [&](uint32_t dimension) {
        return generic::bits_to_unit(generic::combine_keys(mix_each(stream + dimension), index ^ stream));
    };
    return {{number(0), number(1)}, number(2), number(3)};
}

class Independent final : public Sampler, public DrawsPacks {
public:
    using Sampler::Sampler;

    void draw(std::span<const SampleId> ids, uint32_t set, std::span<Sample4> samples) const override {
        for (size_t i = 0; i < ids.size(); ++i) samples[i] = hashed_numbers<Sample4>(ids[i].key, ids[i].index, set);
    }

    Sample4Pack draw_pack(const SampleIdPack& ids, Uints set) const override {
        return hashed_numbers<Sample4Pack>(ids.key, ids.index, set);
    }
};

const Registration<Independent> registration("independent", "plain random numbers");

}  // namespace
}  // namespace nacre
