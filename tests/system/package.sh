#!/usr/bin/env bash
# Makes the archive and the wheel, and uses them in a bare Debian root that has no compiler and none of the build's
# libraries. It needs root, and takes half an hour from cold, so .ci/run leaves it out.
source "$(dirname "$0")/common.sh"
install_debian debootstrap

rm -rf "$root/dist"
"$root/dev" package
archive=$(echo "$root"/dist/*.tar.gz)
[ "$(stat -c %s "$archive")" -lt 120000000 ] || fail "the archive has grown past 120 MB"

bare=$scratch/bare
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
debootstrap --variant=minbase --include=python3-numpy bookworm "$bare" "$mirror" >"$scratch/log" || { tail "$scratch/log" && fail "debootstrap"; }
mkdir "$bare/opt/nacre é" && tar -xf "$archive" -C "$bare/opt/nacre é" --strip-components=1
python3 -m pip install --quiet --disable-pip-version-check --no-deps --target "$bare/opt/wheel" "$root"/dist/*.whl
cat >"$bare/use.sh" <<'END'
! command -v cc || exit
cd /tmp
# The loader finds $ORIGIN through /proc, which a chroot lacks.
export LD_ORIGIN_PATH="/opt/nacre é/bin" PATH="/opt/nacre é/bin:$PATH" scene="/opt/nacre é/share/nacre/scenes/cornell.xml"
nacre --version | grep 'Open Image Denoise'
nacre render "$scene" --size 64x64 --spp 8 -o noisy.exr
nacre render "$scene" --size 64x64 --spp 8 --denoise -o clean.exr -o clean.png --tonemap ocio
nacre render "$scene" --size 64x64 --spp 1024 -o true.exr
PYTHONPATH=/opt/wheel python3 - <<'PYTHON'
import os
import numpy as np  # It loads the system's C++ library first.
import nacre
image = nacre.render(nacre.load(os.environ["scene"]), spp=8, size=(64, 64), denoise=True)
noisy, clean, true = (nacre.read_image(f"{name}.exr") for name in ("noisy", "clean", "true"))
assert np.array_equal(image, clean)
assert np.median(abs(clean - true)) < 0.6 * np.median(abs(noisy - true))
PYTHON
END
env -i HOME=/root PATH=/usr/bin:/bin LANG=C.UTF-8 "$(command -v chroot)" "$bare" bash -e /use.sh || fail "the package in a bare root"

"$nacre" render "$root/scenes/cornell.xml" --size 64x64 --spp 1024 -q -o "$scratch/own.exr"
python3 -c 'import json, sys; assert json.load(sys.stdin)["relmse"] < 1e-4' < <("$nacre" diff "$bare/tmp/true.exr" "$scratch/own.exr" --json) ||
    fail "the package renders another picture"
echo "package: the archive and the wheel render and denoise in a bare root"
