#!/usr/bin/env bash
# Runs a whole study from a script: seat, start, wait, export.
#   experiment.sh STUDY.json FOLDER
# The autopilot stands in for the participants. With people, leave out the two stations, and let the rigs join.
set -euo pipefail
study=$(realpath "$1") results=$2
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -r "$work"' EXIT

causeway-hub serve --listen 127.0.0.1 --port 0 --console-port 0 --ready-file "$work/ready" &
hub=$!
until [[ -f $work/ready ]]; do kill -0 "$hub" && sleep 0.1 || exit 1; done
ready() { jq -r ".$1" "$work/ready"; }
echo "Authorization: Bearer $(ready token)" >"$work/header"

api() { curl -sS --fail-with-body -H "@$work/header" "$(ready console)api/$1" "${@:2}"; }
send() { api commands -H 'Content-Type: application/json' --data-raw "$1"; }
await() { until api state | jq -e "$1" >/dev/null; do kill -0 "$hub" && sleep 0.5 || exit 1; done; }

for rig in 1 2; do
    CAUSEWAY_CODE=$(ready code) XDG_CONFIG_HOME=$work causeway-station --hub "127.0.0.1:$(ready port)" \
        --name "Rig $rig" --autopilot --headless &
done
await '[.stations[] | select(.connected)] | length == 2'

trials=$(send "$(jq -n --arg file "$study" '{"do": "study_open", "file": $file}')" | jq .trials)
for ((trial = 1; trial <= trials; trial++)); do
    send '{"do": "study_start"}' | jq -r '"Trial \(.trial): \(.participants | join(" and ")), \(.condition)"'
    await ".study.completed == $trial"
done

kill "$hub"
wait "$hub"
causeway-hub export "$(ready recording)" -o "$results"
