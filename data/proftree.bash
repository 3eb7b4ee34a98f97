# Completion of proftree for bash. It can be sourced, and needs no other package.
# shellcheck shell=bash

_proftree_options='--activity= --attach --baseline= --collapse= --depth= --derive= --duration=
    --fail-above= --filter= --focus= --group-by= --help --hide= --hot-path --imbalance --jobs=
    --limit= --metric= --no-mouse --output= --own-code --per= --rank= --rate= --repeats --report
    --reverse --root= --run --series --sizes= --sort= --source-dir= --source-map= --symbols=
    --thread= --time= --version --view= --width= --zoom='

_proftree()
{
    local word=$2 option=$3 words

    # bash splits --view=flat into three words.
    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        option+='='
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}=
    elif [[ $option != --report ]]; then
        option+='='
    fi

    COMPREPLY=()
    case $option in
    --report=) words='text csv json folded pprof markdown svg html' ;;
    --view=) words='summary tree callers callees flat timeline' ;;
    --group-by=) words='procedure line file module activity instruction owner' ;;
    --per=) words='worker rank node thread' ;;
    --series=) words='strong weak history' ;;
    --sort=) words='inclusive exclusive calls name' ;;
    --baseline= | --symbols= | --source-map= | --source-dir= | --root= | --output=) compopt -o default ;;
    *)
        if [[ $option == --*= && $_proftree_options == *"$option"* ]]; then
            return # a pattern, a name or a number
        elif [[ $word == -* ]]; then
            words=$_proftree_options
        else
            compopt -o default
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word")
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace
    fi
}

complete -F _proftree proftree
