#!/usr/bin/env bash
# Runs this machine's build on an emulated processor of 2008, which must refuse it without a crash.
source "$(dirname "$0")/common.sh"
grep -qw avx /proc/cpuinfo || { echo "old-processor: skipped, since this processor has no AVX either" && exit; }
install_debian qemu-user

status=0
qemu-x86_64 -cpu Nehalem "$nacre" --version 2>"$scratch/messages" || status=$?
[ $status = 2 ] && grep -q "portable build" "$scratch/messages" || fail "status $status: $(cat "$scratch/messages")"
echo "old-processor: refused with a message"
