#!/usr/bin/env bash
# Installs the package into a fresh environment, and there runs its tests and the tutorial, away from the checkout.
source "$(dirname "$0")/common.sh"
cd "$scratch"
"$root/dev" exec python3 -m venv venv
# With the flags of build/, and a folder as deep, the compiler's cache already has the library.
"$root/dev" exec venv/bin/pip install --quiet --disable-pip-version-check "$root" pytest==9.2.0 \
    -Cbuild-dir="$root/build-wheel" -Ccmake.define.NACRE_WERROR=ON
venv/bin/python -B -m pytest -q -p no:cacheprovider "$root/tests/python"
venv/bin/nacre --version >/dev/null
find venv -name _core.pyi | grep -q . || fail "the package has no stubs"

ln -s "$root/scenes" .
sed -n '/^```python$/,/^```$/{/^```/!p}' "$root/docs/python.md" >tutorial.py
XDG_CACHE_HOME=$scratch/cache venv/bin/python tutorial.py >log 2>&1 || { tail -20 log && fail "the tutorial"; }
[ -s lobes.svg ] && [ -s balls.png ] || fail "the tutorial made no figures"

"$root/dev" exec cmake -S "$root" -B bare -DCMAKE_DISABLE_FIND_PACKAGE_embree=ON >log 2>&1 && fail "it configured without Embree"
grep -q 'apt-get install libembree-dev$' log || fail "the missing library is not named"
echo "python: the installed package passes its tests and its tutorial"
