// Ends the program with a message, not a crash, on a processor that lacks an instruction that this build uses.

#include <cstdio>
#include <cstdlib>

#ifdef __x86_64__

namespace {

#define NACRE_TEXT(macro) #macro
// The compiler defines a macro as 1 for each extension that it may use.
#define NACRE_REQUIRE(macro, name) \
    if (NACRE_TEXT(macro)[0] == '1' && !__builtin_cpu_supports(name)) missing = name

/// Runs before every other initialiser of the library, since any of those may use such an instruction.
[[gnu::constructor(101), gnu::target("arch=x86-64")]] void require_processor() {
    __builtin_cpu_init();
    const char* missing = nullptr;
    NACRE_REQUIRE(__SSE4A__, "sse4a");
    NACRE_REQUIRE(__GFNI__, "gfni");
    NACRE_REQUIRE(__AVXVNNI__, "avxvnni");
    NACRE_REQUIRE(__AVX512FP16__, "avx512fp16");
    NACRE_REQUIRE(__AVX512BF16__, "avx512bf16");
    NACRE_REQUIRE(__AVX512VPOPCNTDQ__, "avx512vpopcntdq");
    NACRE_REQUIRE(__AVX512BITALG__, "avx512bitalg");
    NACRE_REQUIRE(__AVX512VNNI__, "avx512vnni");
    NACRE_REQUIRE(__AVX512VBMI2__, "avx512vbmi2");
    NACRE_REQUIRE(__AVX512VBMI__, "avx512vbmi");
    NACRE_REQUIRE(__AVX512VL__, "avx512vl");
    NACRE_REQUIRE(__AVX512F__, "avx512f");
    NACRE_REQUIRE(__BMI2__, "bmi2");
    NACRE_REQUIRE(__FMA__, "fma");
    NACRE_REQUIRE(__AVX2__, "avx2");
    NACRE_REQUIRE(__AVX__, "avx");
    NACRE_REQUIRE(__SSE4_2__, "sse4.2");
    if (missing == nullptr) return;
    static_cast<void>(std::fprintf(stderr,
                                   "nacre: this build is tuned for a newer processor: this one lacks %s. Build on this "
                                   "machine, or use the portable build: NACRE_PRESET=portable ./dev build\n",
                                   missing));
    std::_Exit(2);
}

}  // namespace

#endif
