#!/usr/bin/env bash
# Installs Nacre in a scratch folder, builds the example plugin against that copy alone, and renders with it.
source "$(dirname "$0")/common.sh"
cd "$scratch"

"$root/dev" exec cmake --install "$root/build" --prefix nacre >/dev/null
cp -r "$root/examples/velvet" .
[ "$(wc -l <velvet/velvet.cpp)" -le 40 ] || fail "the example has grown past 40 lines"
"$root/dev" exec cmake -S velvet -B build -G Ninja -DCMAKE_PREFIX_PATH="$scratch/nacre" >/dev/null
"$root/dev" exec cmake --build build
nacre/bin/nacre render "$root/scenes/material-ball.xml" --plugin build/libvelvet.so -D material=velvet --spp 8 -o velvet.png
[ -s velvet.png ] || fail "there is no picture"
echo "install: the example plugin builds and renders"
