#!/usr/bin/env bash
# opencolorio.sh PREFIX replaces conda-forge's OpenColorIO, which needs glibc 2.33, by its makers' build of that version.
set -euo pipefail
prefix=$1
library=$(realpath "$prefix/lib/libOpenColorIO.so")
work=$prefix/opencolorio-wheel
[ ! -e "$work/.complete" ] || exit 0

python3 -m pip install --quiet --no-deps --upgrade --target "$work" "opencolorio==${library##*.so.}"
patchelf --set-soname "$(patchelf --print-soname "$library")" "$work/PyOpenColorIO/libOpenColorIO.so"
# The old file is a hard link into conda's cache, which must not change.
mv "$work/PyOpenColorIO/libOpenColorIO.so" "$library"
touch "$work/.complete"
