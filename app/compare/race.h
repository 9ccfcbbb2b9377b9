#pragma once

#include <span>

#include "app/compare/contestant.h"
#include "app/console.h"

namespace nacre {

/// Takes every run of every contestant to the same seconds, or to the same samples. They take turns in slices of about
/// a second, so that a busy machine slows all alike. `after_slice` is called with each contestant that has advanced.
/// Saves them every minute, and on a signal to stop; then it returns false.
bool race(std::span<Contestant* const> contestants, const Budget& budget, int threads, Console& console,
          const std::function<void(Contestant&)>& after_slice);

}  // namespace nacre
