# Sourced by ./dev package, once the program is built. Leaves an archive and a wheel in dist/.
source "$root/tools/python.sh"
tools=$(python_with "$cache" nanobind==3.1.0 wheel==0.45.1)
work=$build/bundle
rm -rf "$work" && mkdir -p "$work/modules" "$root/dist"

# The module for 3.12 keeps to Python's stable interface, and so serves every later version.
for version in 3.10 3.11 3.12; do
    interpreter=$cache/python-$version
    [ -x "$interpreter/bin/python" ] ||
        "$manager" create --yes --quiet --prefix "$interpreter" --override-channels -c conda-forge "python=$version" >&2
    cmake "$build" -U '*Python*' -U 'NB_*' -DPython_EXECUTABLE="$interpreter/bin/python" \
        -Dnanobind_DIR="$("$tools/python" -m nanobind --cmake_dir)" >/dev/null
    compile nacre_python
    mv "$build"/python/nacre/_core.*so "$work/modules"
done

cmake --install "$build" --prefix "$work/stage" >/dev/null
"$tools/python" -B "$root/tools/package/bundle.py" "$work/stage" "$work/modules" "$toolchain" "$root/dist"
du -h "$root"/dist/*
