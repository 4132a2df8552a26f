
# Completes `git-symdiff`. Git's completion calls it for `git symdiff`, and has then set words, cword and __git_cmd_idx.
_git_symdiff() {
    if [[ -n ${__git_cmd_idx-} ]]; then
        local COMP_WORDS=("${words[@]:__git_cmd_idx}") COMP_CWORD=$((cword - __git_cmd_idx))
    else
        local COMP_WORDS=("${COMP_WORDS[@]}") COMP_CWORD=$COMP_CWORD
    fi
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash makes three words of --flag=value, and git one.
    if [[ $word == --*=* ]]; then
        before=${word%%=*} word=${word#*=}
        COMP_WORDS[COMP_CWORD++]=$before
    elif [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    # With no reply, bash completes a path.
    COMPREPLY=()
    local earlier=" ${COMP_WORDS[*]:1:COMP_CWORD-1} "
    [[ $earlier == *' -- '* ]] && return
    [[ $before == --rev ]] || _git_symdiff_flags "${COMP_WORDS[0]}" "$word" "$before"

    if ((${#COMPREPLY[@]} == 0)) && [[ $before == --rev || ! $earlier =~ \ (--no-index|defs|refs|xref)\  ]]; then
        local last=${word##*..} name
        while read -r name; do
            [[ $name == "$last"* ]] && COMPREPLY+=("${word%"$last"}$name")
        done < <(echo HEAD && git for-each-ref --format='%(refname:short)' 2>/dev/null)
    fi
    COMPREPLY=("${COMPREPLY[@]/%/ }")
}

complete -r git_symdiff_flags
complete -F _git_symdiff -o bashdefault -o default -o nospace git-symdiff
