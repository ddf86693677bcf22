# Bash completion for thrustline and thrustlined. Each program answers from its own tables of commands and options.

_thrustline() {
    # Bash's own words are also split at colons and equals signs, which addresses and settings have.
    local line=${COMP_LINE:0:COMP_POINT} words
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null)
    # A scene may be a file as well as one that ships.
    if ((${#COMPREPLY[@]} > 0)) && [[ ${1##*/} == thrustlined && ${#words[@]} -gt 2 && ${words[-1]} != -* ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${words[-1]}")
    fi
}

complete -o default -F _thrustline thrustline thrustlined
