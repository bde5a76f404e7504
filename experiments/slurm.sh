#!/usr/bin/env bash
# Submits an experiment as a Slurm job array, followed by the merge of its shards.
set -euo pipefail

usage() {
  cat >&2 <<'TEXT'
usage: slurm.sh EXPERIMENT.toml SHARDS OUT [RUN FLAG]... [-- SBATCH OPTION]...

  slurm.sh big.toml 64 runs/big --per-game -- --cpus-per-task=16 --time=2:00:00

OUT must be on a disk that all nodes share. CARDLAB names the program, if it is not on the PATH.
It prints the numbers of the array job and the merge job. The same command submitted again goes
on from the shards' checkpoints.
TEXT
  exit 2
}

fail() {
  echo "slurm.sh: $1" >&2
  exit 2
}

[ $# -ge 3 ] || usage
experiment=$1 shards=$2 out=$3
shift 3
run_flags=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
  [ "$1" != --force ] || fail "--force would restart every requeued task; remove $out to start again"
  run_flags+=("$1")
  shift
done
[ $# -eq 0 ] || shift

[ -r "$experiment" ] || fail "cannot read $experiment"
[[ $shards =~ ^[1-9][0-9]{0,4}$ ]] || fail "SHARDS must be a whole number from 1 to 99999, not '$shards'"
cardlab=$(command -v "${CARDLAB:-cardlab}") || fail "cannot find cardlab; put it on the PATH or set CARDLAB"
command -v sbatch >/dev/null || fail "cannot find sbatch; run this where Slurm jobs are submitted"
mkdir -p -- "$out/slurm"
logs=${out//%/%%}/slurm

# Names reach the jobs as arguments, never as script text, so any name is safe.
array=$(sbatch --parsable --job-name=cardlab --array="0-$((shards - 1))" --requeue --open-mode=append \
  --output="$logs/shard-%a.txt" "$@" /dev/stdin "$shards" "$cardlab" run "$experiment" --out "$out" \
  ${run_flags[@]+"${run_flags[@]}"} <<'JOB'
#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}"
JOB
)
array=${array%%;*}

# The merge runs even after a failure, so that its log names the shard that is unfinished.
merge=$(sbatch --parsable --job-name=cardlab-merge --output="$logs/merge.txt" "$@" \
  --dependency="afterany:$array" /dev/stdin "$cardlab" merge "$out" <<'JOB'
#!/bin/sh
exec "$@"
JOB
)
echo "$array ${merge%%;*}"
