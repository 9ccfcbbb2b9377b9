#!/usr/bin/env bash
# Renders two shards on a real Slurm. The first is requeued on its way, and then the last is told that its time is running out.
source "$(dirname "$0")/common.sh"
source "$root/tests/system/one-node-slurm.sh"
install_debian openimageio-tools
mkdir "$scratch/a user's folder"
cd "$scratch/a user's folder"

# As many samples as two cores take in twenty seconds, so that each shard lasts long enough on any machine.
settings=("$root/scenes/cornell.xml" --size 64x64)
"$nacre" render "${settings[@]}" --threads 2 --time 20s -o whole.exr --quiet
samples=$("$nacre" info whole.checkpoint.exr | awk '$1 == "spp" { printf "%d", $2 + 1000 }')
"$nacre" resume whole.checkpoint.exr --spp "$samples" --quiet

array=$("$nacre" submit "${settings[@]}" --spp "$samples" --shards 2 --checkpoint-every 2s -o merged.exr -- --time 30 |
    awk '$1 == "render" { print $2 }')
await test -e merged.shards/0-of-2.checkpoint.exr -a -e merged.shards/1-of-2.checkpoint.exr
scontrol requeue "${array}_0"
await grep -q "^resuming" "slurm-${array}_0.out"
# The last task has the array's own id.
scancel --batch --signal USR1 "${array}_1"

queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
await queue_is_empty
for shard in 0 1; do
    [ "$(grep -c -e ^stopped -e ^resuming "slurm-${array}_$shard.out")" = 2 ] ||
        fail "shard $shard did not stop and resume exactly once: $(cat slurm-*.out)"
done
idiff -fail 1e-5 -warn 1e-5 whole.exr merged.exr || fail "the merged picture differs"
"$nacre" submit "${settings[@]}" --shards 1002 -o many.exr 2>messages && fail "an array that is too long was filed"
grep -q "MaxArraySize of 1001" messages || fail "$(cat messages)"

turn=("$root/scenes/turntable.xml" --frames 0..4 --size 32x24 --spp 8 --tonemap reinhard)
"$nacre" submit "${turn[@]}" --shards 2 -o 'dealt.#.png' >/dev/null 2>&1
"$nacre" render "${turn[@]}" -o 'own.#.png' --quiet
await queue_is_empty
for frame in 0 1 2 3 4; do idiff -q -fail 0 "own.$frame.png" "dealt.$frame.png" || fail "frame $frame differs"; done
echo "slurm: two interrupted shards merge to the picture of one run, and an array renders a sequence"
