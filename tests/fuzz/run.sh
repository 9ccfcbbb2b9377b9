#!/usr/bin/env bash
# Called by ./dev fuzz.  run.sh BUILD_DIR PARSER [LIBFUZZER_OPTION | INPUT]...
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
case ${2:-} in
scenes | gltf | pbrt | ply | serialized | measured | volumes | checkpoints) ;;
*) echo "usage: ./dev fuzz scenes|gltf|pbrt|ply|serialized|measured|volumes|checkpoints [LIBFUZZER_OPTION | INPUT]..." >&2 && exit 2 ;;
esac
# The inputs that it finds are kept for the next run.
export NACRE_FUZZ=$2 NACRE_FUZZ_SEEDS=${NACRE_CORPUS:-$1/fuzz}/$2
mkdir -p "$NACRE_FUZZ_SEEDS"

# The readers compare most words a letter at a time, which libFuzzer cannot see through.
grep -rohE '"[A-Za-z_][A-Za-z_0-9 ]*"' "$root/io" | tr ' "' '\n' | sort -u | sed -n 's/^..*$/"&"/p' >"$NACRE_FUZZ_SEEDS.words"
[ -f "${3:-}" ] && corpus=() || corpus=("$NACRE_FUZZ_SEEDS")
exec "$1/bin/nacre_fuzz" -max_total_time=600 -timeout=20 -max_len=16384 -dict="$NACRE_FUZZ_SEEDS.words" \
    -artifact_prefix="$NACRE_FUZZ_SEEDS-" "${@:3}" "${corpus[@]}"
