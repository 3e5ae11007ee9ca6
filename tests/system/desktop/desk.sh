# shellcheck shell=bash
# For the stories: alice, her session at the desk, and what the service logs.

source tests/support/machine.sh
source tests/support/terminal.sh

set_up_machine() {
    printf '%s\n' "127.0.0.1 localhost $HOSTNAME" >/etc/hosts
    add_account alice 61001
    add_account bob 61002
    usermod -aG sudo alice
    install /run/build/tests/locker /usr/bin
    mkdir /run/camera
    echo 'camera = { device = "/run/camera"; }; timeout = 60; nod = false;' >/etc/wmlrc/wmlrc.conf
    exits 0 wmlrc add alice --from /run/faces/"$alice_face"/0[1-8].jpg
    # `at_desk COMMAND...` runs it, still as root, in the session that sit_down has opened.
    install /dev/stdin /usr/bin/at_desk <<'SCRIPT'
#!/bin/sh
echo $$ >"$(cat /run/desk)/cgroup.procs"
exec env HOME=/home/alice USER=alice XDG_RUNTIME_DIR=/run/user/61001 "$@"
SCRIPT
}

sit_down() {
    rm -f /tmp/desk
    # shellcheck disable=SC2016 # for the session's shell
    systemd-run --quiet --collect --unit=desk --uid=alice -p PAMName=login -E XDG_SEAT=seat0 \
        -E XDG_SESSION_CLASS=user -E XDG_SESSION_TYPE=tty \
        sh -c 'cut -d: -f3 /proc/self/cgroup | tail -n 1 >/tmp/desk; exec sleep infinity'
    eventually test -s /tmp/desk
    echo "/sys/fs/cgroup$(</tmp/desk)" >/run/desk
}

alice_is_gone() { ! loginctl show-user alice; }

leave() {
    loginctl terminate-user alice 2>/dev/null || true
    systemctl stop --quiet desk 2>/dev/null || true
    eventually alice_is_gone
}

as_alice() { at_desk setpriv --reuid alice --regid 100 --init-groups "$@"; }

# begin SERVICE...: only these have face login, alice faces the camera, and nothing is logged yet.
begin() {
    leave
    sit_down
    exits 0 wmlrc disable --all
    exits 0 wmlrc enable "$@"
    doctor_finds_pam_sound
    exits 0 wmlrc unlock alice
    in_front_of_camera "$alice_face"
    journalctl --sync && journalctl --rotate --vacuum-time=1us --quiet
}

# logged COUNT TEXT: whether the service has logged TEXT that often since `begin`.
logged() { (($(journalctl --identifier=enrolld --output=cat | grep -c -- "$2") == $1)); }

# locker_works LOCK TYPE IS_UNLOCKED: three commands. TYPE types its argument, and then Enter.
locker_works() {
    "$1"
    "$2" ''
    eventually "$3"
    eventually logged 1 'attempt outcome=recognised'

    in_front_of_camera "$stranger_face"
    "$1"
    "$2" ''
    eventually logged 1 'attempt outcome=not-recognised'
    sleep 8 # PAM's delay after a failure, and the locker's own
    ! "$3" >/dev/null || fail "a stranger unlocked it"
    "$2" "$password"
    eventually "$3"
    logged 2 'attempt outcome'
}
