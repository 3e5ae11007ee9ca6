#!/bin/bash
# The man pages and the completions have all that the programs have.
source tests/support/story.sh

source_folder=$PWD
wmlrc=$WMLRC_BUILD/wmlrc
bash_completion=$source_folder/conf/completions/wmlrc.bash
zsh_completion=$source_folder/conf/completions/_wmlrc

page() { groff -man -t -Tascii -P-cbou -rLL=500n "$source_folder/man/$1"; }
commands() { "$wmlrc" --help | sed -n '/Commands:/,/Options:/s/^  \([a-z]\+\( [a-z]\+\)\?\)  .*/\1/p'; }
options_of() { "$@" --usage | grep -o -- '--[a-z-]*' | grep -vx -e --help -e --usage -e --version; }
has_word() { grep -qE -- "(^|[^a-z.-])$1([^a-z-]|\$)" <<<"$said" || fail "$2 lacks $1"; }

# What Tab offers at the end of a line.
bash_offers() {
    # shellcheck source=conf/completions/wmlrc.bash
    source "$bash_completion"
    COMP_WORDS=(wmlrc "$@") COMP_CWORD=$#
    _wmlrc "$wmlrc" || true # as in a shell, which is not under `set -e`
    said=$(printf '%s\n' "${COMPREPLY[@]}")
}

zsh_offers() {
    said=$(PATH=$WMLRC_BUILD:$PATH timeout 60 zsh -f -s "${zsh_completion%/*}" "wmlrc $*" <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD; stty columns 200 rows 200"
zpty -w shell 'finish() { print -n FINI; print SHED; exit }; zle -N finish; bindkey ^B finish'
zpty -w shell 'bindkey ^A list-choices; print -n REA; print DY'
zpty -r shell text '*READY*'
zpty -w -n shell "$2"$'\C-a\C-b'
zpty -r shell text '*FINISHED*'
print -r -- $text
END
    )
}

# each_command_and_option CHECK: CHECK sets $said to the options that it knows for a command.
each_command_and_option() {
    local command words option count=0
    while read -r command; do
        read -ra words <<<"$command"
        "$1" "${words[@]}"
        for option in $(options_of "$wmlrc" "${words[@]}"); do
            has_word "$option" "$1 for '$command'"
            ((++count))
        done
    done < <(commands)
    ((count >= 10)) || fail "--help and --usage were not understood"
}

man_section() {
    said=$(page wmlrc.1 | awk -v title="^   wmlrc $*( |\$)" '/^ ? ? ?[^ ]/ { on = $0 ~ title } on')
    [[ $said ]] || fail "wmlrc(1) lacks $*"
    local option
    while read -r option; do
        options_of "$wmlrc" "$@" | grep -qx -- "$option" || fail "'$*' has no $option"
    done < <(grep -E '^ {7}-' <<<"$said" | grep -o -- '--[a-z-]*')
}

bash_options() {
    bash_offers "${@:1:$#-1}" ''
    has_word "${!#}" "bash's completion"
    bash_offers "$@" --
}

zsh_options() {
    said=$(awk -v name="'$*'" '/^\(/ { on = index($0, name) } on' "$zsh_completion")
    [[ $said ]] || fail "zsh's completion lacks $*"
    local shared
    for shared in lists json matcher camera; do
        [[ $said != *"\$$shared"* ]] || said+=' '$(zsh -fc "$(sed -n '/^local/,/^$/p' "$zsh_completion")
            print -r -- \$$shared")
    done
}

the_man_pages_are_well_formed() {
    exits 0 groff -man -t -ww -z "$source_folder"/man/*
    [[ -z $said ]] || fail "$said"
}

wmlrc_1_has_every_command_and_option() {
    each_command_and_option man_section
    said=$(page wmlrc.1)
    local word
    for word in $(options_of "$wmlrc") $(known_services); do has_word "$word" "wmlrc(1)"; done
}

known_services() { "$wmlrc" enable --help | sed -n '/^Services:/,/^$/p' | sed 's/Services://'; }

# quoted_in FILE PATTERN: the strings that follow PATTERN in that source file.
quoted_in() { grep -oP "$2\"\\K[^\"]+" "$source_folder/$1" || fail "no '$2' in $1"; }

the_other_pages_have_every_setting_argument_and_outcome() {
    local word words cover
    said=$(page wmlrc.conf.5)
    words=$(quoted_in common/settings/settings.c 'strcmp\(name, ')
    for word in $words; do has_word "$word" "wmlrc.conf(5)"; done
    words=$(quoted_in common/settings/settings.c 'strcmp\(key, ')
    for word in $words; do
        for cover in bare mask sunglasses; do has_word "$cover.$word" "wmlrc.conf(5)"; done
    done
    said=$(page pam_wmlrc.8)
    words=$(quoted_in pam_wmlrc/options.c '\(argument, ')
    for word in $words; do says "$word"; done
    said=$(page enrolld.8)
    words=$(quoted_in common/wire/wire.c 'OUTCOME_\w+\] = ')
    for word in $words $(options_of "$WMLRC_BUILD/enrolld"); do has_word "$word" "enrolld(8)"; done
}

bash_completes_every_command_and_option() {
    each_command_and_option bash_options
    bash_offers --config file enable sudo ''
    local service
    for service in $(known_services); do has_word "$service" "bash's completion"; done
    bash_offers add --matcher = p
    [[ $said == pixels ]]
    bash_offers remove --yes roo
    has_word root "bash's completion"
    bash_offers add alice --from "$source_folder/Makef"
    says Makefile
}

zsh_completes_every_command_and_option() {
    hash zsh || skip "needs zsh"
    each_command_and_option zsh_options
    local word
    zsh_offers ''
    for word in $(commands | cut -d ' ' -f 1); do has_word "$word" "zsh's completion"; done
    zsh_offers 'enable sudo '
    for word in $(known_services); do has_word "$word" "zsh's completion"; done
    zsh_offers eval identify --pi
    says --picture-probe
    zsh_offers add --matcher ''
    says pixels
}

tell \
    the_man_pages_are_well_formed \
    wmlrc_1_has_every_command_and_option \
    the_other_pages_have_every_setting_argument_and_outcome \
    bash_completes_every_command_and_option \
    zsh_completes_every_command_and_option
