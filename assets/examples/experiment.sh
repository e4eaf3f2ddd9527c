#!/usr/bin/env bash
# Runs a whole study from a script: seat, start, wait, export.
#   experiment.sh STUDY.json FOLDER [STATION_FLAG...]
# The autopilot stands in for the participants. With people, leave out the stations, and let the rigs join.
set -euo pipefail
study=$(realpath "${1:?give a study}") results=${2:?give a folder for the tables}
causeway-hub check "$study"
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -r "$work"' EXIT

started=()
pause() {
    for id in "${started[@]}"; do kill -0 "$id" 2>/dev/null || exit 1; done
    sleep 0.1
}
ready() { jq -r ".$1" "$work/ready"; }
api() { curl -sS -H "@$work/header" "$(ready console)api/$1" "${@:2}" | jq 'if .error then .error | halt_error(1) else . end'; }
send() { api commands --data-raw "$1"; }
await() { until api state | jq -e "$1" >/dev/null; do pause && sleep 0.4; done; }

causeway-hub serve --listen 127.0.0.1 --port 0 --console-port 0 --traffic 0 --ready-file "$work/ready" &
hub=$! started+=($!)
until [[ -f $work/ready ]]; do pause; done
echo "Authorization: Bearer $(ready token)" >"$work/header"

trials=$(send "$(jq -n --arg file "$study" '{"do": "study_open", "file": $file}')" | jq .trials)
rigs=$(api state | jq '.study.current.participants | length')
# One at a time, since participants take the rigs in the order of joining.
for ((rig = 1; rig <= rigs; rig++)); do
    CAUSEWAY_CODE=$(ready code) XDG_CONFIG_HOME=$work causeway-station --hub "127.0.0.1:$(ready port)" \
        --name "Rig $rig" --autopilot --headless "${@:3}" &
    started+=($!)
    await "[.stations[] | select(.connected)] | length == $rig"
done

for ((trial = 1; trial <= trials; trial++)); do
    send '{"do": "study_start"}' | jq -r '"Trial \(.trial): \(.participants | join(" and ")), \(.condition)"'
    await ".study.completed == $trial"
done

kill "${started[@]:1}"
wait "${started[@]:1}"
kill "$hub"
wait "$hub"
causeway-hub export "$(ready recording)" -o "$results"
