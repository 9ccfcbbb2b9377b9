#!/usr/bin/env bash
# Called by ./dev, which puts the tools on PATH.
#   lint.sh format                      rewrites the sources
#   lint.sh check BUILD_DIR CACHE_DIR   checks their format, and runs clang-tidy
set -euo pipefail
cd "$(dirname "$0")/.."

sources() { find app benchmarks bsdf core examples integrators io lights python tests -name "$1" -not -path '*/build/*' | sort; }

if [ "$1" = format ]; then
    { sources '*.h' && sources '*.cpp'; } | xargs clang-format-19 -i
    exit
fi

build=$2 passed=$3
{ sources '*.h' && sources '*.cpp'; } | xargs clang-format-19 --dry-run --Werror
mkdir -p "$passed"

# Debian has no ruff.
source tools/python.sh
python=$(python_with "$passed" ruff==0.17.8 mypy==1.15.0 numpy==1.26.4)
"$python/ruff" check --quiet --no-cache --line-length 120 benchmarks python scenes tests tools
"$python/mypy" --strict --ignore-missing-imports --no-error-summary --cache-dir "$passed/mypy" benchmarks python scenes tools

tidy=$(if [ -n "${CXX:-}" ] && [ -x "$(dirname "$CXX")/clang-tidy" ]; then echo clang-tidy; else echo clang-tidy-19; fi)
settings=$({ "$tidy" --version | grep -i version && cat .clang-tidy environment.yml cmake/*.cmake; } | sha256sum)

# The file and, recursively, the project's headers that it includes.
closure() {
    local seen=" $1 " queue=("$1") header
    while [ ${#queue[@]} -gt 0 ]; do
        for header in $(sed -n 's/^#include "\(.*\)".*/\1/p' "${queue[@]}" && true); do
            [[ $seen == *" $header "* || ! -e $header ]] || seen+="$header " fresh+=("$header")
        done
        queue=("${fresh[@]}") fresh=()
    done
    echo "$seen"
}

# A file is checked again only when it or one of its headers has changed since it passed.
check_one() {
    local key
    key=$({ echo "$settings" && cat $(closure "$1"); } | sha256sum | cut -c1-32)
    [ -e "$passed/$key" ] && return
    local report
    if ! report=$("$tidy" -p "$build" --quiet --extra-arg=-Wno-unknown-warning-option "$1" 2>&1); then
        echo "$report" >&2
        return 1
    fi
    touch "$passed/$key"
}

export -f closure check_one
export build passed tidy settings
sources '*.cpp' | xargs -P "$(nproc)" -n 1 bash -c 'check_one "$0"'
echo "lint: clang-format, clang-tidy, ruff and mypy found nothing"
