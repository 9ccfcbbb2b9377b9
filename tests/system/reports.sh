#!/usr/bin/env bash
# Drives the pages of `compare` and `bsdf report` in Debian's Chromium. An argument names a folder to save views of them in.
source "$(dirname "$0")/common.sh"
install_debian chromium chromium-driver python3-selenium

# Users' names must reach the pages as text.
scene="$scratch/=<i>\"box\".xml"
cp "$root/scenes/cornell.xml" "$scene"
"$nacre" compare "$scene" --size 128x128 --spp 16 --integrators mis,whitted --variant '</script><b>=--integrator nee' \
    --reference-factor 2 --cache "$scratch/cache" -o "$scratch/compare" --quiet >/dev/null
echo '<bsdf type="roughdielectric"/>' >"$scratch/<b>&glass.xml"
(cd "$scratch" && "$nacre" bsdf report ggx '<b>&glass.xml' --sweep reflectance=0.1..0.9 --spp 8 -o bsdf >/dev/null 2>&1)
/usr/bin/python3 "$root/tests/system/report_pages.py" "$scratch" "$@"
echo "reports: both pages work in Chromium"
