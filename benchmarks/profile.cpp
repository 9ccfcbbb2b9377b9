#include "benchmarks/profile.h"

#include <dlfcn.h>
#include <sys/time.h>
#include <ucontext.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "app/job/running_render.h"
#include "core/schedule/stopwatch.h"

namespace nacre::bench {
namespace {

std::array<void*, 1 << 18> addresses;
std::atomic<size_t> sample_count = 0;

void take_sample(int /*signal*/, siginfo_t* /*info*/, void* context) {
    const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
    addresses[sample_count++ % addresses.size()] = std::bit_cast<void*>(registers.gregs[REG_RIP]);
#else
    addresses[sample_count++ % addresses.size()] = std::bit_cast<void*>(registers.pc);
#endif
}

void sample_every(suseconds_t microseconds) {
    const itimerval timer{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

Profile profile(int threads, const std::function<void()>& work) {
    struct sigaction action{};
    action.sa_sigaction = take_sample;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGPROF, &action, nullptr);
    sample_count = 0;
    const std::clock_t start = std::clock();
    const Stopwatch stopwatch;
    sample_every(2000);
    with_threads(threads, work);
    sample_every(0);
    const double awake = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

    Profile result{.total = threads * stopwatch.seconds()};
    result.idle = std::max(result.total - awake, 0.0);
    const size_t count = std::min<size_t>(sample_count, addresses.size());
    for (void* address : std::span(addresses).first(count)) {
        Dl_info place{};
        if (dladdr(address, &place) == 0) continue;
        const std::string_view library = place.dli_fname;
        const bool yields = place.dli_sname != nullptr && std::string_view(place.dli_sname).ends_with("sched_yield");
        if (library.find("libembree") != std::string_view::npos) result.in_embree += awake / static_cast<double>(count);
        if (library.find("libtbb.") != std::string_view::npos || yields)
            result.idle += awake / static_cast<double>(count);
    }
    return result;
}

}  // namespace nacre::bench
