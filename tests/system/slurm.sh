#!/usr/bin/env bash
# Renders two shards on a real Slurm. One is requeued on its way, and the other is told that its time is running out.
source "$(dirname "$0")/common.sh"
source "$root/tests/system/one-node-slurm.sh"
install_debian openimageio-tools
mkdir "$scratch/a user's folder"
cd "$scratch/a user's folder"

# As many samples as two cores take in eight seconds, so that each shard lasts long enough on any machine.
settings=("$root/scenes/cornell.xml" --size 64x64)
"$nacre" render "${settings[@]}" --threads 2 --time 8s -o whole.exr --quiet
samples=$("$nacre" info whole.checkpoint.exr | awk '$1 == "spp" { printf "%d", $2 + 1000 }')
"$nacre" resume whole.checkpoint.exr --spp "$samples" --quiet

array=$("$nacre" submit "${settings[@]}" --spp "$samples" --shards 2 --checkpoint-every 2s -o merged.exr -- --time 30 |
    awk '$1 == "render" { print $2 }')
await test -e merged.shards/0-of-2.checkpoint.exr -a -e merged.shards/1-of-2.checkpoint.exr
scontrol requeue "${array}_0"
scancel --batch --signal USR1 "${array}_1"

queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
await queue_is_empty
for shard in 0 1; do
    grep -q "^stopped" "slurm-${array}_$shard.out" && grep -q "^resuming" "slurm-${array}_$shard.out" ||
        fail "shard $shard did not stop and resume: $(cat slurm-*.out)"
done
idiff -fail 1e-5 -warn 1e-5 whole.exr merged.exr || fail "the merged picture differs"
echo "slurm: two interrupted shards merge to the picture of one run"
