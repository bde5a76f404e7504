#!/usr/bin/env bash
# Submits an experiment as Slurm job arrays, followed by the merge of its shards.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: slurm.sh EXPERIMENT.toml SHARDS OUT [--at-once TASKS] [RUN FLAG]... [-- SBATCH OPTION]...

  slurm.sh big.toml 64 runs/big --at-once 8 --per-game -- --cpus-per-task=16 --time=2:00:00

OUT must be on a disk that all nodes share. CARDLAB names the program, if it is not on the PATH.
It prints the numbers of the array jobs, joined by commas, and of the merge job. The same command
submitted again goes on from the shards' checkpoints; an outside agent without a revision then
needs --unchanged.
TEXT
}

fail() {
  echo "slurm.sh: $1" >&2
  exit 2
}

check_count() {
  [[ $2 =~ ^[1-9][0-9]{0,5}$ && $2 -le $3 ]] || fail "$1 must be a whole number from 1 to $3, not '$2'"
}

# A job may start in another folder, and a whole path cannot be taken for an option.
whole_path() {
  case $1 in
    /*) printf %s "$1" ;;
    *) printf %s "$PWD/$1" ;;
  esac
}

case ${1-} in -h | --help) usage && exit ;; esac
[ $# -ge 3 ] || { usage >&2 && exit 2; }
experiment=$(whole_path "$1") shards=$2 out=$(whole_path "$3")
shift 3
run_flags=() at_once='' threads=''
while [ $# -gt 0 ] && [ "$1" != -- ]; do
  case $1 in
    --at-once=* | --threads=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    --at-once) at_once=${2-} && check_count "$1" "$at_once" 100000 && shift ;;
    --threads) threads=${2-} && check_count "$1" "$threads" 1024 && shift ;;
    --force) fail "--force would restart every requeued task; remove $out to start again" ;;
    --extend) fail "shards cannot be extended; give --extend to \`cardlab run\` on the merged folder" ;;
    --check) fail "--check would have every task play nothing; leave it out" ;;
    --out | --out=* | --shard | --shard=*) fail "${1%%=*} is set from SHARDS and OUT; leave it out" ;;
    *) run_flags+=("$1") ;;
  esac
  shift
done
[ $# -eq 0 ] || shift

# The user's --array is for the shards alone, and their clusters for the first job alone.
options=(--parsable) tasks=${SBATCH_ARRAY_INX-} clusters=${SBATCH_CLUSTERS-${SLURM_CLUSTERS-}}
unset SBATCH_ARRAY_INX
while [ $# -gt 0 ]; do
  case $1 in
    --array=* | --clusters=* | --cluster=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    -[aM]?*) set -- "${1:0:2}" "${1:2}" "${@:2}" && continue ;;
    -a | --array) tasks=${2:?$1 needs a value} && shift ;;
    -M | --clusters | --cluster) clusters=${2:?$1 needs a value} && shift ;;
    *) options+=("$1") ;;
  esac
  shift
done

[ -r "$experiment" ] || fail "cannot read $experiment"
check_count SHARDS "$shards" 100000
cardlab=$(command -v "${CARDLAB:-cardlab}") || fail "cannot find cardlab; put it on the PATH or set CARDLAB"
cardlab=$(whole_path "$cardlab")
command -v sbatch >/dev/null || fail "cannot find sbatch; run this where Slurm jobs are submitted"

# usage: check [RUN FLAG]...
check() {
  complaint=$("$cardlab" run "$experiment" ${run_flags[@]+"${run_flags[@]}"} --check --quiet "$@" 2>&1 </dev/null) ||
    fail "nothing is submitted, since the jobs would fail:"$'\n'"$complaint"
}
# The merge may take the agents to be unchanged if every shard is played by these jobs, or was checked.
unchanged=--unchanged
begun=()
for shard in "$out"/shard-*-of-*/; do
  [ -d "$shard" ] || continue
  shard=${shard%/} shard=${shard##*/shard-}
  [ "${shard#*-of-}" = "$shards" ] || fail "$out holds shard-$shard, so SHARDS must be ${shard#*-of-}"
  begun+=("${shard%-of-*}")
done
# The program may be built for the nodes and not run here. If it does, what they would refuse is caught now.
if "$cardlab" --version >/dev/null 2>&1; then
  complaint=$("$cardlab" run "$experiment" ${run_flags[@]+"${run_flags[@]}"} --help 2>&1 >/dev/null) ||
    fail "every task would fail; options for sbatch go after --"$'\n'"$complaint"
  for shard in "${begun[@]:-0}"; do check --out "$out" --shard "$shard/$shards"; done
  check --out "$out"
elif [ ${#begun[@]} -gt 0 ] && [[ " ${run_flags[*]-} " != *" --unchanged "* ]]; then
  unchanged=''
fi

# The most tasks in one array, on any cluster that may be chosen.
array_limit() {
  local names cluster config
  IFS=, read -ra names <<<"${clusters:-,}"
  for cluster in "${names[@]}"; do
    config=$(scontrol ${cluster:+"--clusters=$cluster"} show config 2>/dev/null) || true
    grep -Eo '(^MaxArraySize *= *|max_array_tasks=)[0-9]+' <<<"$config" || echo 1001
  done | grep -Eo '[0-9]+' | sort -n | sed -n 1p
}
limit=$(array_limit)
[ "$limit" -gt 0 ] || fail "this cluster has job arrays turned off (MaxArraySize is 0)"
if [ -n "$tasks" ]; then
  [ -z "$at_once" ] || fail "give --at-once or --array, not both"
  [ "$shards" -le "$limit" ] || fail "$shards shards need several arrays here; use --at-once in place of --array"
fi
mkdir -p "$out/slurm"

# usage: submit LOG [SBATCH OPTION]... /dev/stdin ARGUMENT..., with the script as input. It sets `job`.
# Names reach the jobs as arguments, never as script text, so any name is safe.
submitted=''
submit() {
  local log="${out//%/%%}/slurm/$1.txt" answer
  shift
  # Slurm cannot open a path with a backslash, so then the job opens its own log.
  [[ $out != *\\* ]] || log=/dev/null
  answer=$(sbatch --job-name="$name" --output="$log" --open-mode=append --requeue "${options[@]}" \
    ${clusters:+"--clusters=$clusters"} "$@") ||
    fail "sbatch failed${submitted:+; these arrays were submitted, and no merge: $submitted}"
  job=${answer%%;*}
  [[ $job =~ ^[0-9]+$ ]] || fail "sbatch gave no job number"
  # A job can wait only for jobs on its own cluster.
  [[ $answer != *\;* ]] || clusters=${answer#*;}
}

name=cardlab job=''
for ((first = 0; first < shards; first += limit)); do
  last=$((shards - first > limit ? limit - 1 : shards - first - 1))
  log=shard-%a after=''
  [ "$first" -eq 0 ] || log=shard-$first+%a
  # Slurm limits each array by itself, so under a limit they take turns.
  [ -z "$at_once" ] || after=$job
  submit "$log" --array="${tasks:-0-$last${at_once:+%$at_once}}" ${after:+"--dependency=afterany:$after"} \
    /dev/stdin "$first" "$shards" "${threads:-all}" "$out" "$cardlab" run "$experiment" \
    ${run_flags[@]+"${run_flags[@]}"} <<'JOB'
#!/bin/sh
shard=$(($1 + SLURM_ARRAY_TASK_ID)) shards=$2 threads=$3 out=$4
shift 4
case $out in *\\*) exec >>"$out/slurm/shard-$shard.txt" 2>&1 ;; esac
[ "$threads" != all ] || threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
exec "$@" --out "$out" --shard "$shard/$shards" --threads "$threads"
JOB
  submitted=${submitted:+$submitted,}$job
done

# The merge runs even after a failure, so that its log names the shard that is unfinished.
name='cardlab-merge'
submit merge --dependency="afterany:${submitted//,/:}" /dev/stdin "$cardlab" "$out" $unchanged <<'JOB'
#!/bin/sh
case $2 in *\\*) exec >>"$2/slurm/merge.txt" 2>&1 ;; esac
exec "$1" merge "$2" $3
JOB
echo "$submitted $job"
