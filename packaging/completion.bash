# shellcheck shell=bash
# Completion for yoke. Commands and options come from its help as you type, so none can be missing here.

# Offers those lines of the input that start with the word. Unlike compgen -W, it expands nothing.
_yoke_offer() {
    local line
    while IFS= read -r line; do
        if [[ $line == "$1"* ]]; then COMPREPLY+=("$line"); fi
    done
}

# Prints "OPTION VALUE" for each spelling of each option in a help text. A flag has no VALUE.
_yoke_options() {
    local line pattern='^ {2,6}((-[a-zA-Z?]), )?(--[a-z-]+)([= ]([A-Z]+)[,.]*)?( |$)'
    while IFS= read -r line; do
        [[ $line =~ $pattern ]] || continue
        printf '%s %s\n' "${BASH_REMATCH[3]}" "${BASH_REMATCH[5]}"
        if [[ ${BASH_REMATCH[2]} ]]; then printf '%s %s\n' "${BASH_REMATCH[2]}" "${BASH_REMATCH[5]}"; fi
    done
}

# Sets `plain` to a typed path without its quotes and its tilde.
_yoke_unquote() {
    plain=${1//[\"\'\\]/}
    if [[ $1 == \~/* ]]; then plain=$HOME${plain:1}; fi
}

# Where it offers nothing, the shell offers files.
_yoke() {
    local plain yoke word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]}
    _yoke_unquote "${COMP_WORDS[0]}"
    yoke=$plain
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        _yoke_offer "$word" < <("$yoke" --help | awk '/^  [a-z]/ { print $1 }')
        if [[ $word == -* ]]; then _yoke_offer "$word" < <(printf '%s\n' --help --version); fi
        return
    fi

    # The shell splits --file=x into three words.
    local index previous='' file=()
    for ((index = 2; index < ${#COMP_WORDS[@]}; index++)); do
        if [[ ${COMP_WORDS[index]} == -- ]]; then
            ((index >= COMP_CWORD)) || return 0 # the rest belongs to HOST
        elif [[ ${COMP_WORDS[index]} == -f || ${COMP_WORDS[index]} == --file ]]; then
            plain=${COMP_WORDS[index + 1]-}
            if [[ $plain == = ]]; then plain=${COMP_WORDS[index + 2]-}; fi
            _yoke_unquote "$plain"
            file=("$plain")
        fi
        if ((index < COMP_CWORD)) && [[ ${COMP_WORDS[index]} != = ]]; then previous=${COMP_WORDS[index]}; fi
    done
    if [[ $word == = ]]; then word=; fi

    local help options value names=''
    local called=("$command")
    if [[ $command == bench && " ${COMP_WORDS[*]:2:COMP_CWORD-2} " == *" topology "* ]]; then called+=(topology); fi
    help=$("$yoke" "${called[@]}" --help 2>/dev/null) || return 0
    options=$(_yoke_options <<<"$help")
    value=$(option=$previous awk '$1 == ENVIRON["option"] { print $2 }' <<<"$options")
    if [[ $previous == --api ]]; then
        names=interfaces
    elif [[ $value == TARGET ]]; then
        names=targets
    elif [[ $value == CORE || $previous == --core ]]; then
        names=cores
    elif [[ $value ]]; then
        return 0
    elif [[ $word == -* ]]; then
        _yoke_offer "$word" < <(cut -d ' ' -f 1 <<<"$options")
    elif [[ ${called[*]} == bench ]]; then
        _yoke_offer "$word" < <({ echo topology && "$yoke" bench --list; } | awk '{ sub(/:$/, "", $1); print $1 }' | sort -u)
    elif [[ ${help%%$'\n'*} == *CORE* ]]; then
        names=cores
    fi
    if [[ $names ]]; then _yoke_offer "$word" < <("$yoke" complete "$names" "${file[@]}" 2>/dev/null | sort -u); fi
}

complete -o default -F _yoke yoke
