#!/usr/bin/env bash
# Runs the commands that the README and the docs show, each page in a fresh folder, with small pictures and budgets.
source "$(dirname "$0")/common.sh"
export root built=$nacre 

mkdir "$scratch/bin"
cat >"$scratch/bin/nacre" <<'END'
#!/usr/bin/env bash
arguments=()
while [ $# -gt 0 ]; do
    case $1 in
    --time) arguments+=("$1" 0.2s) && shift ;;
    --spp) arguments+=("$1" 4) && shift ;;
    --size) shift ;;
    *) arguments+=("$1") ;;
    esac
    shift
done
case ${arguments[0]} in
render) [[ " ${arguments[*]} " =~ \ --(time|spp)\  ]] || arguments+=(--spp 32) && arguments+=(--size 128x208) ;;
compare) arguments+=(--size 32x32 --cache cache) ;;
submit) arguments=(submit --dry-run "${arguments[@]:1}") ;;
esac
exec "$built" "${arguments[@]}"
END
# The rest of .ci/run builds, tests and lints.
cat >"$scratch/bin/dev" <<'END'
#!/usr/bin/env bash
case $1 in
run) exec nacre "${@:2}" ;;
exec) exec "${@:2}" ;;
esac
END
chmod +x "$scratch"/bin/*

for page in "$root/README.md" "$root"/docs/*.md; do
    folder=$scratch/$(basename "$page" .md)
    mkdir -p "$folder/build"
    ln -s "$root"/{scenes,examples} "$scratch/bin/dev" "$folder"
    ln -s "$root"/build/{lib,*.cmake} "$folder/build"
    cp "$root/scenes/cornell.xml" "$folder/scene.xml"
    cp "$root/tests/system/course-scene.xml" "$folder/bunny.xml"
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$page" >"$folder/commands"
    (cd "$folder" && PATH=$scratch/bin:$PATH "$root/dev" exec bash -ex commands >log 2>&1 </dev/null) || { tail -20 "$folder/log" && fail "a command of $page"; }
done
[ -s "$scratch/workbench/abc/fitted.binary" ] || fail "the tutorial did not reach its end"
echo "docs: their commands run"
