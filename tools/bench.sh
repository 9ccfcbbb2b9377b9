#!/usr/bin/env bash
# Called by ./dev bench.  bench.sh BUILD_DIR CACHE_DIR TOOLCHAIN ARGS...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) build=$1 cache=$2 toolchain=${3% clang}
shift 3

case ${1:-all} in
all | rays | scaling | bsdfs | checkpoints | cloud) exec "$build/bin/nacre_bench" "$@" ;;
esac

source "$root/tools/python.sh"
packages=(numpy==1.26.4 OpenEXR==3.5.5)
if [[ " $* " == *" --mitsuba "* ]]; then
    packages+=(mitsuba==3.9.1)
    # Its vector back end aborts on the LLVM 15 of Debian 12. In conda's environment, clang-format-19 brings a later one.
    if [ "$toolchain" = debian ]; then
        source "$root/tools/debian.sh"
        install_debian libllvm19
    else
        export DRJIT_LIBLLVM_PATH=$toolchain/lib/libLLVM.so.19.1
    fi
fi
# The wheels would otherwise load the system's C++ library first, which is older than the one that Nacre's module needs.
[ "$1" != eval ] || [ "$toolchain" = debian ] || export LD_LIBRARY_PATH=$toolchain/lib
NACRE=$build/bin/nacre exec "$(python_with "$cache" "${packages[@]}")/python" -B "$root/benchmarks/program" "$@"
