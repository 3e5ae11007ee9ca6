# shellcheck shell=bash
# For tests written in shell: a private enrolld in $scratch, with a folder for a camera.
# shellcheck disable=SC2154 # story.sh sets $scratch

wmlrc() { "$WMLRC_BUILD/wmlrc" --config "$scratch/wmlrc.conf" "$@"; }

configure() {
    cat >"$scratch/wmlrc.conf" <<END
socket = "socket"; models = "models"; timeout = 30; nod = false; camera = { device = "camera"; };
refuse = { remote = false; locked_accounts = false; };
END
}

start_service() {
    unset SUDO_USER
    configure
    mkdir -p "$scratch/camera"
    "$WMLRC_BUILD/enrolld" --config "$scratch/wmlrc.conf" 2>"$scratch/log" &
    # shellcheck disable=SC2064 # the pid is wanted now
    trap "kill $! && wait $!" EXIT
    for _ in {1..500}; do
        wmlrc list >/dev/null 2>&1 && return
        sleep 0.02
    done
    fail "enrolld did not start: $(<"$scratch/log")"
}

# film PHOTO...: what the camera will show.
film() {
    local photo count=0
    rm -f "$scratch"/camera/*
    for photo in "$@"; do cp "$photo" "$scratch/camera/$((++count)).${photo##*.}"; done
}

no_model_is_stored() { ! compgen -G "$scratch/models/*.model*" || fail "a model was stored"; }
