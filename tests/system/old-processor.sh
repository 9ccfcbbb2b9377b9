#!/usr/bin/env bash
# Runs this machine's build on an emulated processor of 2008, which must refuse it without a crash. The portable
# build takes too long to make here, so only its plan is checked.
source "$(dirname "$0")/common.sh"
"$root/dev" exec cmake -S "$root" --preset portable -B "$scratch/portable" >/dev/null
"$root/dev" exec ninja -C "$scratch/portable" -t commands nacre_cli >"$scratch/commands"
for level in x86-64-v3 x86-64-v4; do
    grep -q -- "-march=$level .*wavefront.cpp" "$scratch/commands" && grep -q -- "-o lib/glibc-hwcaps/$level/libnacre.so" "$scratch/commands" ||
        fail "the portable build has no library for $level"
done
grep -qw avx /proc/cpuinfo || { echo "old-processor: skipped, since this processor has no AVX either" && exit; }
install_debian qemu-user

status=0
qemu-x86_64 -cpu Nehalem "$nacre" --version 2>"$scratch/messages" || status=$?
[ $status = 2 ] && grep -q "portable build" "$scratch/messages" || fail "status $status: $(cat "$scratch/messages")"
echo "old-processor: refused with a message"
