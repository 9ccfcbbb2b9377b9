#pragma once

#include <functional>

namespace nacre::bench {

/// Where the threads' time went, in seconds over all of them.
struct Profile {
    double in_embree = 0;
    /// The threads were asleep, or TBB was seeking work for them.
    double idle = 0;
    double total = 0;
};

/// Runs the work on this many threads, and samples where they are a few hundred times a second.
Profile profile(int threads, const std::function<void()>& work);

}  // namespace nacre::bench
