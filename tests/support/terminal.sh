# shellcheck shell=bash
# For stories that type into a program. Source machine.sh first.

# in_terminal USER COMMAND, then `shows TEXT` and `answer TEXT` as a person would, then `ends_with`.
# If $within is set, COMMAND is started through that command.
in_terminal() {
    said=
    rm -f /tmp/{keys,screen}
    mkfifo /tmp/{keys,screen}
    # A background job would otherwise inherit a shell's deafness to Ctrl-C.
    SHELL=/bin/sh env --default-signal script -qec \
        "exec ${within:-} setpriv --reuid $1 --regid 100 --clear-groups $2" /dev/null \
        </tmp/keys >/tmp/screen &
    terminal=$!
    exec {keys}>/tmp/keys {screen}</tmp/screen
}

shows() {
    local letter fresh=
    until [[ $fresh == *"$1" ]]; do
        IFS= read -r -N 1 -t 30 -u "$screen" letter || fail "expected '$1' after: $said$fresh"
        fresh+=$letter
    done
    said+=$fresh
}

answer() { printf '%s\n' "$1" >&"$keys"; }

ends_with() {
    local status=0
    said+=$(timeout 30 cat <&"$screen") || fail "it did not end: $said"
    wait "$terminal" || status=$?
    exec {keys}>&- {screen}<&-
    ((status == $1)) || fail "it ended with $status, not $1: $said"
}
