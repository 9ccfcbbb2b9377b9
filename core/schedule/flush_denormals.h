#pragma once

#ifdef __SSE__
#include <pmmintrin.h>
#endif

namespace nacre {

/// Treats denormal numbers as zero while it lives, as Embree asks: they can be a hundred times slower.
class FlushDenormals {
#ifdef __SSE__
public:
    FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace nacre
