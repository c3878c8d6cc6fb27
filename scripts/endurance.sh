#!/usr/bin/env bash
# Soaks a node at 80 times real time, under a multiplied capture with faults, a fight of its own
# and console clients that come and go: scripts/endurance.sh [SECONDS [PROGRAM]]
# The default, 1200 seconds on a release build, covers over 26 simulated hours.
set -euo pipefail
source=$(realpath "$(dirname "$0")/..")
seconds=${1:-1200}
speed=${CGF_SOAK_SPEED:-80}
# A short run ends while the histories of events, which are bounded, are still filling.
growth_mib=$((seconds < 600 ? 32 : 4))
if [[ $# -lt 2 ]]; then
    cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$source/target" -p cgf-node
fi
program=$(realpath "${2:-$source/target/release/cgf-node}")
work=$(mktemp -d)
trap 'kill $(jobs -p) 2> /dev/null || true; rm -rf "$work"' EXIT
cd "$work"

# The capture is the same scenario, as another node would send it.
scenario=$source/scripts/endurance.toml
"$program" simulate "$scenario" --duration 20m --seed 2 --record other.pcap --set network.site=2 > /dev/null

"$program" soak other.pcap --scenario "$scenario" --socket console --json \
    --duration "$((seconds + 300))s" --speed "$speed" --loops 0 --multiply 2 \
    --loss 2% --duplicate 2% --reorder 2% --corrupt 1% \
    --record seen.pcap --events events.jsonl --rotate 4MiB --keep 2 \
    --max-stall 20s --max-growth "$growth_mib" --set network.receive_buffer=256MiB > verdict.json 2> log &
soak=$!

ctl() { "$program" ctl --socket console "$@"; }
ctl --wait-ready 60s status > /dev/null
rounds=0 unanswered=
end=$((SECONDS + seconds))
while ((SECONDS < end)) && kill -0 $soak 2> /dev/null; do
    # These must be answered.
    for command in status list peers doctor metrics; do
        ctl $command > /dev/null || { unanswered=$command; break 2; }
    done
    # These may be refused, as when the place is in a river or a reset comes between.
    place=$((RANDOM % 6000)),$((RANDOM % 6000))
    printf '%s\n' "create Guest m1a1 $place" "route Guest 2000,2000" "show nobody" "nonsense" |
        ctl &> /dev/null || true
    # These clients are cut off while they wait.
    timeout 0.3 "$program" ctl --socket console watch since 0 > /dev/null || true
    timeout 0.2 "$program" ctl --socket console --wait goto Guest 10,10 &> /dev/null || true
    ctl remove Guest &> /dev/null || true
    rounds=$((rounds + 1))
    sleep 0.5
done

kill -TERM $soak 2> /dev/null || true
if ! wait $soak; then
    tail -n 5 log >&2
    cat verdict.json
    exit 1
fi
cat verdict.json
[[ -z $unanswered ]] || { echo "$unanswered got no answer" >&2; exit 1; }
kills=$(cat events*.jsonl | grep -c '"event":"destroyed"')
simulated=$(grep -o '"simulated":[0-9]*' verdict.json | cut -d: -f2)
echo "$rounds rounds of console clients; $simulated simulated seconds; $kills kills in the events kept"
((rounds > 0 && simulated * 10 >= seconds * speed * 9))
