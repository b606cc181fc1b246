#!/bin/bash
# Splits one run over a Slurm job array. A task that is requeued resumes its own shard.
#
#   sbatch --array=0-99 slurm_array.sh shards skeeball -n 1e14 --seed 7
#   montecarlo merge shards/*.json --stats
#
# The first argument is a folder for this run alone, which every node can reach; the rest is the
# game with its settings, count and seed. Options for how to run go in `options` below, so that a
# resumed task gets them too. To redo only some tasks, give the size of the whole array too:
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
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}
file=$folder/shard-$shard.json
options=(--threads "${SLURM_CPUS_PER_TASK:-1}" --quiet)
command=("$@" --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}")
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
echo "$file is from another command, '$(cat "$record")'; repeat that, or use a new folder" >&2
exit 1
