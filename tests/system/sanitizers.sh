#!/usr/bin/env bash
# Under AddressSanitizer and UndefinedBehaviorSanitizer: a quick share of the tests, and a short, seeded run of each fuzzer.
# This build is a portable one, with the baseline library alone, so it runs on packs of 4 lanes.
set -euo pipefail
cd "$(dirname "$0")/../.."
NACRE_CORPUS=$(mktemp -d)
trap 'rm -rf "$NACRE_CORPUS"' EXIT
export NACRE_PRESET=sanitize NACRE_CORPUS LSAN_OPTIONS="suppressions='$PWD/tests/system/known-leaks.txt'"

./dev test --source-file='*tests/io/*,*tests/core/*,*/repeatable.cpp,*/views.cpp,*/whitted.cpp' \
    --test-case-exclude='*truncation*,*out of memory*'
./dev test --test-case='*resume to the bit*,*paths beside it*,*through mixed packs*'
for parser in scenes gltf pbrt ply serialized measured volumes checkpoints; do
    report=$(./dev fuzz $parser -seed=1 -runs=500 2>&1) || { echo "$report" >&2 && exit 1; }
done
echo "sanitizers: nothing found"
