#!/bin/bash
# Who counts as local, against the files that logind and the kernel keep of sessions and units.
# `make check-desktop` tries the same with a real logind.
source tests/support/machine.sh

desk=/user.slice/user-61001.slice/session-1.scope
remote=/user.slice/user-61001.slice/session-2.scope
manager=/user.slice/user-61001.slice/user@61001.service/app.slice/agent.service
helper='/system.slice/system-polkit\x2dagent\x2dhelper.slice/polkit-agent-helper@0-1-2.service'

# has_sessions NUMBER...: alice's, of which 1 is at the desk and 2 is remote.
has_sessions() {
    mkdir -p /run/systemd/{system,sessions,users}
    printf '%s\n' ACTIVE=1 REMOTE=0 SEAT=seat0 >/run/systemd/sessions/1
    printf '%s\n' ACTIVE=1 REMOTE=1 >/run/systemd/sessions/2
    printf '%s\n' {,ONLINE_}"SESSIONS=$*" >/run/systemd/users/61001
}

# `in_cgroup PATH UID COMMAND...` only covers the process's file in /proc; no cgroup is made.
set_up() {
    enrol_alice
    exits 0 wmlrc enable "$@"
    mount -t cgroup2 -o ro cgroup /sys/fs/cgroup
    echo 0::/init.scope >/run/cgroup
    mount --bind /run/cgroup /proc/1/cgroup
    install /dev/stdin /usr/bin/in_cgroup <<'SCRIPT'
#!/bin/bash
printf '0::%s\n' "$1" >/run/cgroup.$$
mount --bind /run/cgroup.$$ /proc/$$/cgroup
exec setpriv --ruid "${2%:*}" --euid "${2#*:}" --regid 100 --clear-groups "${@:3}"
SCRIPT
    has_sessions 1
}

presses_enter() { exits "$@" <<<''; }

# As polkit-agent-helper.socket does, starts a helper with the connection as its input and output.
# This one waits for the file /run/go.
start_polkit_socket() {
    touch /run/go
    # shellcheck disable=SC2016 # for Perl
    perl -MIO::Socket::UNIX -e 'umask 0;
        $server = IO::Socket::UNIX->new(Local => "/run/helper", Listen => 1);
        while ($agent = $server->accept) {
            next if fork;
            select undef, undef, undef, 0.02 until -e "/run/go";
            open STDIN, "<&", $agent; open STDOUT, ">&", $agent; exec @ARGV;
        } continue { close $agent }' in_cgroup "$helper" 0 locker polkit-1 alice &
    eventually test -S /run/helper
}

# agent CGROUP UID [PERL]: connects, runs PERL, presses Enter, and prints what the helper says.
agent() {
    # shellcheck disable=SC2016 # for Perl
    in_cgroup "$1" "$2" perl -MIO::Socket::UNIX -e '$helper = IO::Socket::UNIX->new("/run/helper");' \
        -e "${3:-};" -e 'print $helper "\n"; shutdown $helper, 1; print <$helper>'
}

agent_is() {
    exits 0 agent "${@:2}"
    says "$1"
}

polkits_helper_takes_the_face_of_a_local_asker() {
    set_up polkit
    start_polkit_socket
    agent_is unlocked $desk 61001
    agent_is unlocked $manager 61001
    (($(grep -c ' attempt outcome=recognised .* caller=61001 ' /run/log) == 2))
}

polkits_helper_starts_no_camera_for_any_other_asker() {
    set_up polkit
    start_polkit_socket
    agent_is refused /system.slice/web.service 61002
    has_sessions 1 2
    agent_is refused $remote 61001
    agent_is refused $manager 61001
    # A helper whose input is no socket cannot say who is asking.
    presses_enter 1 in_cgroup "$helper" 0 locker polkit-1 alice
    attempts_are 0
    (($(grep -c 'check outcome=remote' /run/log) == 4))
}

# pkexec is its own agent, and has root's effective uid. A root process in no session would pass.
an_asker_is_root_only_if_both_of_its_uids_are() {
    set_up polkit
    start_polkit_socket
    agent_is refused /system.slice/web.service 61002:0
    agent_is refused /system.slice/web.service 0:61002
    attempts_are 0
    agent_is unlocked $manager 61001:0
}

# Its pid is still in /proc, since nobody has reaped it, so only the pidfd tells.
an_asker_that_has_ended_is_not_looked_up() {
    printf '%s\n' 6.5 "$(uname -r)" | sort -CV || skip "sockets have no pidfd before Linux 6.5"
    set_up polkit
    start_polkit_socket
    rm /run/go
    mkfifo /tmp/said
    # shellcheck disable=SC2016 # for Perl
    (in_cgroup $desk 61001 perl -MIO::Socket::UNIX -e '$helper = IO::Socket::UNIX->new("/run/helper");
        exit if fork; print $helper "\n"; shutdown $helper, 1; print <$helper>' >/tmp/said &
        exec sleep 100 >/dev/null) &
    exec {said_fd}</tmp/said
    eventually pgrep --runstates Z -x perl
    touch /run/go
    exits 0 cat <&"$said_fd"
    says refused
    grep -q 'check outcome=remote' /run/log
}

localhost_is_local_for_a_locker_and_remote_for_a_server() {
    set_up swaylock
    presses_enter 0 in_cgroup $desk 61001 locker swaylock alice localhost :0
    presses_enter 0 in_cgroup $manager 61001 locker swaylock alice localhost :0
    presses_enter 1 in_cgroup $desk 61001 locker swaylock alice 127.0.0.1
    presses_enter 1 in_cgroup $desk 61001 locker swaylock alice localhost.example.org
    presses_enter 1 in_cgroup $desk 61001 locker swaylock alice localhost ssh
    presses_enter 1 in_cgroup /system.slice/server.service 0 locker swaylock alice localhost
    presses_enter 1 in_cgroup $desk 0 locker swaylock alice localhost
    has_sessions 1 2
    presses_enter 1 in_cgroup $remote 61001 locker swaylock alice localhost :0
    attempts_are 2
}

xsecurelock_alone_gets_face_login_from_the_shared_stack() {
    set_up xsecurelock
    cp /usr/lib/wmlrc/locker /usr/bin/authproto_pam
    presses_enter 0 in_cgroup $desk 61001 authproto_pam common-auth alice localhost :0
    presses_enter 1 in_cgroup $desk 61001 locker common-auth alice
    exits 0 wmlrc status
    says 'Enabled for: xsecurelock'
    attempts_are 1
}

callers_are_seen_under_hidepid_with_the_units_capabilities() {
    set_up swaylock
    local capabilities
    capabilities=$(sed -n 's/^CapabilityBoundingSet=//p' /run/source/conf/enrolld.service.in)
    capabilities=${capabilities//CAP_/+}
    kill %1
    wait %1
    mount -o remount,hidepid=2,gid=26 /proc
    setpriv --bounding-set "-all,${capabilities// /,}" enrolld 2>/run/log &
    eventually test -S /run/wmlrc/socket
    exits 0 wmlrc list
    presses_enter 0 in_cgroup $desk 61001 locker swaylock
    has_sessions 1 2
    presses_enter 1 in_cgroup $remote 61001 locker swaylock
    attempts_are 1
}

tell_on_machine \
    polkits_helper_takes_the_face_of_a_local_asker \
    polkits_helper_starts_no_camera_for_any_other_asker \
    an_asker_is_root_only_if_both_of_its_uids_are \
    an_asker_that_has_ended_is_not_looked_up \
    localhost_is_local_for_a_locker_and_remote_for_a_server \
    xsecurelock_alone_gets_face_login_from_the_shared_stack \
    callers_are_seen_under_hidepid_with_the_units_capabilities
