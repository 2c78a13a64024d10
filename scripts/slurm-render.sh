#!/usr/bin/env bash
# Renders one picture on a Slurm cluster: a job array of shards, then a job that merges them.
#
#   scripts/slurm-render.sh SHARDS OUTPUT [arguments of rt...]
#
# Prints the ids of both jobs. Choose resources with sbatch's own variables, such as SBATCH_GPUS and
# SBATCH_PARTITION. RT names the program; the default is ./rt of this project, then rt on the PATH.
set -euo pipefail

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUTPUT [arguments of rt...]" >&2
    exit 2
fi
count=$1 output=$2 folder=$2.shards
shift 2
rt=$(command -v "${RT:-$(dirname "$(readlink -f "$0")")/../rt}" || command -v "${RT:-rt}") || {
    echo "$0: cannot find ${RT:-rt}" >&2
    exit 1
}

# Shards hold linear light and alpha, so these act when they are merged.
render_arguments=() merge_arguments=()
while (($#)); do
    if [[ $1 == --exposure || $1 == --background ]]; then set -- "$1=${2-}" "${@:3}"; fi
    case $1 in
    --exposure=* | --ascii) merge_arguments+=("$1") ;;
    --background=*) render_arguments+=(--background=transparent) merge_arguments+=("$1") ;;
    *) render_arguments+=("$1") ;;
    esac
    shift
done

mkdir -p -- "$folder"
logs=${folder//%/%%}

array=$(
    sbatch --parsable --job-name=rt-shard --array="0-$((count - 1))" --requeue \
        --open-mode=append --output="$logs/%a.log" \
        /dev/stdin "$count" "$folder" "$rt" "${render_arguments[@]}" <<'JOB'
#!/bin/sh
shard=$SLURM_ARRAY_TASK_ID/$1 stem=$2/$SLURM_ARRAY_TASK_ID rt=$3
shift 3
exec "$rt" --shard "$shard" --checkpoint "$stem.checkpoint.exr" -o "$stem.shard.exr" "$@"
JOB
)
array=${array%%;*}

merge=$(
    sbatch --parsable --job-name=rt-merge --dependency="afterok:$array" --kill-on-invalid-dep=yes \
        --output="$logs/merge.log" \
        /dev/stdin "$folder" "$rt" -o "$output" "${merge_arguments[@]}" <<'JOB'
#!/bin/sh
folder=$1 rt=$2
shift 2
"$rt" merge "$folder"/*.shard.exr "$@" && rm -- "$folder"/*.shard*.exr "$folder"/*.checkpoint.exr
JOB
)
echo "$array ${merge%%;*}"
