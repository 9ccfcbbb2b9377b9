#!/usr/bin/env bash
# Called by ./dev bench.  bench.sh BUILD_DIR CACHE_DIR ARGS...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) build=$1 cache=$2
shift 2

case ${1:-all} in
all | rays | bsdfs | checkpoints) exec "$build/bin/nacre_bench" "$@" ;;
esac

source "$root/tools/python.sh"
packages=(numpy==1.26.4 OpenEXR==3.5.5)
[[ " $* " != *" --mitsuba "* ]] || packages+=(mitsuba==3.9.1)
NACRE=$build/bin/nacre exec "$(python_with "$cache" "${packages[@]}")/python" -B "$root/benchmarks/program" "$@"
