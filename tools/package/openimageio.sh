#!/usr/bin/env bash
# openimageio.sh PREFIX builds OpenImageIO from its makers' source package into the conda environment there, once.
set -euo pipefail
prefix=$1 version=3.1.13.1
[ ! -e "$prefix/share/licenses/openimageio" ] || exit 0

echo "dev: building OpenImageIO $version" >&2
work=$prefix/openimageio-build
mkdir -p "$work" && cd "$work"
python3 -m pip download --quiet --no-deps --no-binary openimageio "openimageio==$version"
tar -xf ./*.tar.gz --strip-components=1
# The source package lacks the test suite, which its CMake files name all the same.
mkdir -p testsuite/common && touch testsuite/runtest.py
left_out=()
for library in FFmpeg Libheif LibRaw OpenCV OpenVDB Ptex DCMTK Freetype JXL OpenJPEG libuhdr Nuke TBB BZip2 Qt5 Qt6 OpenGL; do
    left_out+=("-DUSE_${library^^}=OFF" "-DENABLE_$library=OFF")
done
# Nacre reads and writes files, and converts colours through OpenColorIO, so the image algorithms, which take most of the time to compile, need no speed.
cmake -B build -G Ninja --log-level=WARNING -Wno-dev --no-warn-unused-cli "${left_out[@]}" \
    -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
    -DUSE_PYTHON=OFF -DOIIO_BUILD_TOOLS=OFF -DOIIO_BUILD_TESTS=OFF -DBUILD_DOCS=OFF -DINSTALL_DOCS=OFF \
    -DINSTALL_FONTS=OFF -DSTOP_ON_WARNING=OFF -DOpenImageIO_BUILD_MISSING_DEPS=none
cmake --build build --parallel "$(nproc)" --target install
install -D -t "$prefix/share/licenses/openimageio" LICENSE.md THIRD-PARTY.md
rm -rf "$work"
