// An outside Session, whose workers share the number of the round. A round is four samples, and each shows that number.

#include "integrators/session.h"

#include "core/scene/registration.h"

namespace {

using namespace nacre;

class RoundWorker final : public Integrator::Worker {
public:
    explicit RoundWorker(const uint32_t& round) : round_(round) {}

    void trace(CameraBatch& batch) override { std::ranges::fill(batch.radiance, static_cast<float>(round_)); }

private:
    const uint32_t& round_;
};

class RoundSession final : public Session {
public:
    std::unique_ptr<Integrator::Worker> make_worker() const override { return std::make_unique<RoundWorker>(round_); }
    uint32_t end_of_round(uint32_t sample) const override { return sample / 4 * 4 + 4; }
    void prepare(RoundStart& start) override { round_ = start.sample / 4; }

private:
    uint32_t round_ = 0;
};

class Rounds final : public Integrator {
public:
    using Integrator::Integrator;

    std::unique_ptr<Worker> make_worker(const Scene& /*scene*/) const override {
        throw InputError("rounds cannot trace a pixel alone");
    }

    std::unique_ptr<Session> start(const Scene& /*scene*/, const RenderIdentity& /*identity*/) const override {
        return std::make_unique<RoundSession>();
    }
};

const Registration<Rounds> registration("rounds", "shows the mean number of a sample's round");

}  // namespace
