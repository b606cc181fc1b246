#!/bin/bash
# Splits one run over a Slurm job array. A task that is requeued resumes its own shard.
#
#   sbatch --array=0-99 slurm_array.sh shards skeeball -n 1e14 --seed 7
#   montecarlo merge shards/*.json --stats
#
# The first argument is a folder for this run alone, which every node can reach; the rest is the
# game with its settings, count and seed. Options for how to run go in `options` below, so that a
# resumed task gets them too.
#
# The array may be any range, such as 1-100 or 0-990:10. To redo only some shards, list their
# numbers, which `merge` prints, and give the size of the whole array too:
#
#   SHARDS=100 sbatch --array=3,17-19 slurm_array.sh shards skeeball -n 1e14 --seed 7
#
#SBATCH --job-name=montecarlo
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

folder=${1:?give a folder for the shards, then the command}
shift
montecarlo=${MONTECARLO:-montecarlo}

refuse() {
    echo "$1" >&2
    exit 1
}

task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}
step=${SLURM_ARRAY_TASK_STEP:-1}
first=${SLURM_ARRAY_TASK_MIN:-$task}
last=${SLURM_ARRAY_TASK_MAX:-$task}
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
if [[ -n ${SHARDS:-} ]]; then
    [[ $SHARDS =~ ^[1-9][0-9]*$ ]] || refuse "SHARDS must be a whole number above 0, not '$SHARDS'"
    ((last - first < shards)) || refuse "tasks $first to $last do not fit in SHARDS=$shards"
    step=1
elif ((last - first > (shards - 1) * step)); then
    refuse "the array has gaps; use one range, or set SHARDS to the number of shards in the whole run"
fi
# Any range meets each remainder once. In 1-100, task 100 runs shard 0 and the others keep their numbers.
shard=$((task / step % shards))

# Slurm sets the first variable only with --cpus-per-task. 0 means every CPU that the process may use.
cpus=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-0}}
most_threads=256
options=(--threads "$((cpus < most_threads ? cpus : most_threads))" --quiet)

file=$folder/shard-$shard.json
command=("$@" --shard "$shard/$shards")
# `resume` takes everything from the file, so it would not notice another command.
record=$folder/shard-$shard.command
mkdir -p "$folder"

# With exec, Slurm's SIGTERM reaches montecarlo, which saves before it ends.
if [[ ! -e $file ]]; then
    printf '%s\n' "${command[*]}" > "$record"
    exec "$montecarlo" "${command[@]}" --save "$file" "${options[@]}"
elif [[ $(cat "$record") == "${command[*]}" ]]; then
    exec "$montecarlo" resume "$file" "${options[@]}"
fi
refuse "$file is from another command, '$(cat "$record")'; repeat that, or use a new folder"
