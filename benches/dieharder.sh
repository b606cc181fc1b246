#!/bin/bash
# Feeds the streams to dieharder, interleaved across lanes, chunks and seeds, or across
# those that are named as arguments. Fails if a test does.
set -euo pipefail
cd "$(dirname "$0")/.."
command -v dieharder > /dev/null || { echo "dieharder is missing. On Debian: apt install dieharder" >&2; exit 1; }

# Diehard without the four tests that dieharder marks suspect or broken, then STS and three of DAB.
tests=(0 1 2 3 4 8 9 10 11 12 13 15 16 100 101 102 205 206 209)

results=$(mktemp)
trap 'rm -f "$results"' EXIT
streams=$(cargo bench --bench streams --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')
(($#)) || set -- lanes chunks seeds
for across in "$@"; do
    for test in "${tests[@]}"; do
        # -Y 1 retests a weak result with more samples until it passes or fails.
        "$streams" "$across" | dieharder -g 200 -d "$test" -k 2 -Y 1 |
            grep -E 'PASSED|WEAK|FAILED' | sed "s/^/$across /" | tee -a "$results"
    done
done
echo "$(grep -c FAILED "$results") failed"
! grep -q FAILED "$results"
