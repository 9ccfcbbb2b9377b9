#!/usr/bin/env bash
# Drives the watch page in Debian's Chromium. An argument names a PNG to save a view of the page in.
source "$(dirname "$0")/common.sh"
install_debian chromium chromium-driver python3-selenium

# Names in a scene must reach the page as text.
sed 's/id="back"/id="\&lt;b\&gt;wall"/; s/id="tall"/id="\&lt;b\&gt;wall 2"/' "$root/scenes/cornell.xml" >"$scratch/<i>box.xml"
"$nacre" render "$scratch/<i>box.xml" --size 200x200 --time 5m --threads 1 --tonemap srgb:exposure=1 --aov lights --checkpoint-every 1s -o "$scratch/box.exr" --watch 2>"$scratch/log" &
await grep -q "watch it at" "$scratch/log"
/usr/bin/python3 "$root/tests/system/watch_page.py" "$(grep -o 'http://.*' "$scratch/log")" $! "$@"
echo "watch: the page works in Chromium"
