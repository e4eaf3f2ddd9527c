# shellcheck shell=bash
# Completes the commands, flags and listed values of Causeway's programs, from their own --help. Else, file names.

_causeway() {
    local program=$1 word=$2 before=$3 command=() help choices
    if ((COMP_CWORD > 1)) && [[ $program != *station && ${COMP_WORDS[1]} != -* ]]; then command=("${COMP_WORDS[1]}"); fi
    help=$("$program" "${command[@]}" --help 2>/dev/null)
    if [[ $word == -* ]]; then
        choices=$(grep -oE -- '^ +(-., )?--[a-z-]+' <<<"$help" | grep -oE -- '--.*')
    elif [[ $before =~ ^--[a-z-]+$ ]]; then
        choices=$(grep -oP -- "$before=\K[a-z]+(\|[a-z]+)+" <<<"$help" | tr '|' ' ')
    elif ((COMP_CWORD == 1)); then
        choices=$(sed -n '/^Commands:/,/^$/ s/^  \([a-z]\+\) .*/\1/p' <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}

complete -o default -F _causeway causeway-hub causeway-station causeway-calib
