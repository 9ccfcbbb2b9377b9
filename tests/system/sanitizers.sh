#!/usr/bin/env bash
# Under AddressSanitizer and UndefinedBehaviorSanitizer: a quick share of the tests, and a short, seeded run of each fuzzer.
# This build is a portable one, so the tests run on packs of 4 lanes, and the program on packs of 8.
set -euo pipefail
cd "$(dirname "$0")/../.."
NACRE_CORPUS=$(mktemp -d)
trap 'rm -rf "$NACRE_CORPUS"' EXIT
export NACRE_PRESET=sanitize NACRE_CORPUS

./dev test --source-file='*tests/io/*,*tests/core/*,*/repeatable.cpp,*/views.cpp,*/whitted.cpp' \
    --test-case-exclude='*truncation*,*out of memory*'
./dev test --test-case='*resume to the bit*,*paths beside it*,*through mixed packs*'
if grep -qw avx2 /proc/cpuinfo; then
    ldd build/sanitize/bin/nacre | grep glibc-hwcaps/x86-64-v3/libnacre >/dev/null || { echo "the loader left x86-64-v3 unused" >&2 && exit 1; }
fi
for parser in scenes ply serialized measured checkpoints; do
    report=$(./dev fuzz $parser -seed=1 -runs=500 2>&1) || { echo "$report" >&2 && exit 1; }
done
echo "sanitizers: nothing found"
