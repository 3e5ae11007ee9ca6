# shellcheck shell=bash
# Bash completion for wmlrc(1). Options are read from `wmlrc COMMAND --usage`.

# Offers what `compgen ARGUMENT...` makes of the word being typed.
_wmlrc_offer() { mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current"); }

_wmlrc_files() {
    compopt -o filenames 2>/dev/null
    _wmlrc_offer -f
}

_wmlrc_enabled() { grep -so '^[[:alnum:]._-]*' /etc/wmlrc/services; }

_wmlrc_argument() {
    case ${words[*]} in
    '') _wmlrc_offer -W 'add list remove test identify unlock off on enable disable status doctor
        export import rebind cameras eval' ;;
    'eval') _wmlrc_offer -W 'verify identify' ;;
    add*--from* | identify | export | import) _wmlrc_files ;;
    add | list | remove | test | unlock | off | on | rebind | export\ *) _wmlrc_offer -u ;;
    enable*) _wmlrc_offer -W 'sudo su doas polkit login gdm sddm lightdm kde swaylock hyprlock
        i3lock xscreensaver greetd lxdm cinnamon xfce mate gnome-screensaver gnome-flashback gtklock
        xsecurelock' ;;
    disable*) _wmlrc_offer -W "$(_wmlrc_enabled)" ;;
    esac
}

_wmlrc() {
    local current=${COMP_WORDS[COMP_CWORD]} option='' words=() word i
    [[ $current != = ]] || current=
    COMPREPLY=()
    # `words` gets the command and its arguments so far; `option` is one that awaits its value.
    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        case $option,$word in
        *,=) ;;
        ?*,*) option= ;;
        ,-f | ,--from) [[ ${words[0]:-} != add ]] || words+=(--from) ;;
        ,--json | ,--yes | ,--all | ,--force | ,--cropped | ,--mask | ,--same-person | ,-[jya]) ;;
        ,-*) option=$word ;;
        *) words+=("$word") ;;
        esac
    done

    case $option in
    -c | --config | --enrol | --probe | --scores | --picture | --svg | --camera) _wmlrc_files ;;
    --service) _wmlrc_offer -W "$(_wmlrc_enabled)" ;;
    --paint) _wmlrc_offer -W 'mask sunglasses' ;;
    -m | --matcher) _wmlrc_offer -W 'network pixels' ;;
    --method) _wmlrc_offer -W 'pca lda lpp npe lrc mlrc mlrc-4 src wmlrc-rp wmlrc-th ikfda all
        network' ;;
    --distance) _wmlrc_offer -W 'cosine plain gradient' ;;
    --strips) _wmlrc_offer -W 'summed least' ;;
    --occlude) _wmlrc_offer -W 'black white colour texture pixels salt-pepper' ;;
    '')
        if [[ $current == -* ]]; then
            [[ ${words[0]:-} == eval ]] && i=2 || i=1
            _wmlrc_offer -W "$("$1" "${words[@]:0:i}" --usage 2>/dev/null | grep -o -- '--[a-z-]*')"
        else
            _wmlrc_argument
        fi
        ;;
    esac
}

complete -F _wmlrc wmlrc
