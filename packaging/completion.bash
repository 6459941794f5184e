# Bash completion for janken. It reads the tool's own help, so it cannot fall behind.
_janken() {
    local typed=${COMP_WORDS[COMP_CWORD]} command='' choices='' i
    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        -C) ((i++)) ;;
        -* | help) ;;
        *) command=${COMP_WORDS[i]} && break ;;
        esac
    done

    if [[ ${COMP_WORDS[COMP_CWORD - 1]} == -C ]]; then
        return
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --port ]]; then
        choices="emu host $(compgen -G '/dev/ttyACM*')"
    elif [[ -z $command ]]; then
        choices=$("$1" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
    elif [[ $typed == -* ]]; then
        choices=$("$1" "$command" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p')
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == "$command" ]]; then
        # The usage line has words in lower case, as `app|model|data`, and placeholders in upper.
        choices=$("$1" "$command" --help 2>/dev/null | sed -nE "s/^usage: janken $command//p" |
            sed 's/\[[^]]*\]//g' | tr ' |' '\n' | grep -xE '[a-z]+')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}
complete -o default -F _janken janken
