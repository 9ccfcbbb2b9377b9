#!/usr/bin/env bash
# Renders the pictures of the tutorial, the gallery and the pages on finishing into docs/pictures.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/dev" build
nacre=$root/build/bin/nacre scenes=$root/scenes pictures=$root/docs/pictures
scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT
mkdir -p "$pictures" && cd "$scratch"

# shoot NAME SCENE OPTION...
shoot() { "$nacre" render "$scenes/$2.xml" --quiet --no-checkpoint -o "$pictures/$1.jpg" "${@:3}"; }

shoot cornell-4 cornell --size 240x240 --spp 4
shoot cornell-256 cornell --size 240x240 --spp 256
shoot cornell-4-denoised cornell --size 240x240 --spp 4 --denoise
shoot ball-gold material-ball --size 240x240 --spp 256 -D material=roughconductor --set material.material=Au
shoot ball-plastic material-ball --size 240x240 --spp 256
shoot ball-glass material-ball --size 240x240 --spp 256 -D material=roughdielectric
shoot marbles marbles --size 420x280 --spp 256 --denoise
shoot caustics caustics --size 420x280 --spp 128 --denoise --integrator sppm
shoot pool pool --spp 64 --denoise
for pixels in 1 16; do shoot "reuse-$pixels" cornell --size 300x300 --time 0.5s --integrator "mis:reuse=$pixels"; done
for end in camera lamps; do shoot "caustics-$end" caustics --size 360x240 --time 10s --integrator "guided:caustics=$end"; done
shoot materials materials --size 840x579 --spp 64 --denoise
for integrator in naive nee mis; do shoot "veach-$integrator" veach --size 300x200 --spp 16 --integrator "$integrator"; done

"$nacre" render "$scenes/turntable.xml" --quiet --size 280x210 --spp 256 --aov lights -o lit.exr -o "$pictures/lit.jpg"
"$nacre" relight lit.exr --scale key=0.1 --scale rim=2.5,1,0.3 -o "$pictures/relit-warm.jpg"
"$nacre" relight lit.exr --scale key=0 --scale rim=0 --scale sky=5 -o "$pictures/relit-sky.jpg"
for look in srgb agx ocio; do "$nacre" relight lit.exr --scale rim=12,2,0.3 --tonemap "$look" -o "$pictures/look-$look.jpg"; done
"$nacre" render "$scenes/turntable.xml" --quiet --no-checkpoint --size 200x150 --frames 0..3 -o "$pictures/turn-#.jpg"
