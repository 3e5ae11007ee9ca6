# shellcheck shell=bash
# A service and a PAM stack of one's own, with a folder for a camera. Set $build before sourcing it.
# shellcheck disable=SC2154

user=$(id -un)
unset SUDO_USER
here=/proc/$$/cwd # short enough for a socket, and free of spaces, wherever the checkout is

wmlrc() { "$build/wmlrc" --config wmlrc.conf "$@"; }

# configure [SETTING...]: the defaults, but for these and the paths.
configure() {
    cat >wmlrc.conf <<END
socket = "$here/socket";
models = "models";
camera = { device = "camera"; };
# This may be run over SSH, and without root it cannot read /etc/shadow.
refuse = { remote = false; locked_accounts = false; };
$*
END
}

# start_service FOLDER [SETTING...]: makes the folder afresh and enters it. No picture or model
# stays in it after the script.
start_service() {
    rm -rf "$1"
    mkdir -m 700 "$1"
    cd "$1" || exit
    umask 022
    mkdir camera pam.d
    configure "${@:2}"
    # The second line stands in for pam_unix: the password is "secret".
    cat >pam.d/demo <<END
auth [success=done auth_err=die conv_err=die default=ignore] $here/../pam_wmlrc.so socket=$here/socket
auth required pam_exec.so expose_authtok quiet /bin/grep -qzx secret
END
    touch pam.d/other
    "$build/enrolld" --config wmlrc.conf 2>log &
    service=$!
    trap 'kill $service 2>/dev/null || true; wait; rm -rf models camera' EXIT
    until grep -qs listening log; do
        kill -0 $service 2>/dev/null || { cat log >&2; exit 1; }
        sleep 0.02
    done
}

# film [OPTION...] SCENE PHOTO...: what the camera will show. See tools/render.
film() {
    rm -f camera/*
    "$build/tools/render" -o camera "$@"
}

# log_in TYPED
log_in() { "$build/tools/login" pam.d demo "$user" "$1"; }
