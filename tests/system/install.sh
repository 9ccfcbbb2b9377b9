#!/usr/bin/env bash
# Unpacks the CPack archive in a scratch folder, builds the examples and the released code against that copy alone,
# and renders with them.
source "$(dirname "$0")/common.sh"
cd "$scratch"

"$root/dev" exec cpack --config "$root/build/CPackConfig.cmake" -B archive >/dev/null
mkdir "elsewhere é" && tar -xf archive/*.tar.gz -C "elsewhere é" --strip-components=1
prefix="$scratch/elsewhere é"
[ "$(wc -l <"$prefix/share/nacre/examples/velvet/velvet.cpp")" -le 40 ] || fail "the example has grown past 40 lines"
while read -r header; do
    [ -e "$prefix/include/nacre/$header" ] || fail "$header was released, and is no longer installed"
done <"$root/tests/released/headers.txt"
# No installed header may include a private one.
sed 's/.*/#include "&"/' "$root/cmake/installed-headers.txt" >headers.cpp
"$root/dev" exec bash -c '"${CXX:-g++}" -std=c++20 -fsyntax-only -I "$0" -isystem "${CMAKE_PREFIX_PATH:-/usr}/include" headers.cpp' \
    "$prefix/include/nacre"
"$root/dev" exec cmake -S "$root/tests/released" -B released -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
"$root/dev" exec cmake --build released
released/released_program >/dev/null
for example in velvet schlick grating glints ball; do
    "$root/dev" exec cmake -S "$prefix/share/nacre/examples/$example" -B $example -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    "$root/dev" exec cmake --build $example
done
mkdir decoy && echo "no library" | tee decoy/lib{nacre.so,stdc++.so.6,m.so.6,embree4.so.4} >/dev/null
for program in "$nacre" "$prefix/bin/nacre"; do
    (cd decoy && "$program" --version >/dev/null) || fail "$program loads libraries from the current folder"
done
ldd "$prefix/bin/nacre" | grep "$prefix/.*libnacre" >/dev/null || fail "the program does not use its own library"
"$prefix/bin/nacre" render "$prefix/share/nacre/scenes/material-ball.xml" --plugin velvet/libvelvet.so -D material=velvet --spp 8 -o velvet.png
ball/ball
[ -s velvet.png ] && [ -s ball.png ] || fail "there is no picture"
echo "install: the archive's examples build and render"
