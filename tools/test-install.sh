#!/usr/bin/env bash
# Installs Nacre in a scratch folder, builds the example plugin against that copy alone, and renders with it.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

./dev build
./dev exec cmake --install build --prefix "$scratch/nacre" >/dev/null
cp -r examples/velvet "$scratch"
./dev exec cmake -S "$scratch/velvet" -B "$scratch/build" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/nacre" >/dev/null
./dev exec cmake --build "$scratch/build"
"$scratch/nacre/bin/nacre" render scenes/material-ball.xml --plugin "$scratch/build/libvelvet.so" -D material=velvet \
    --spp 8 --strict -o "$scratch/velvet.png"
test -s "$scratch/velvet.png"
echo "install: the example plugin builds and renders"
