#!/bin/bash
# Face login through the real sudo, su, login and i3lock, and a stand-in for other lockers.
source tests/support/machine.sh
source tests/support/terminal.sh

prompt='Password for alice, or Enter for face: '

set_up() {
    enrol_alice
    install_sudo
    # Waiting after each failure would only slow the stories.
    sed -i '/pam_faildelay/d' /etc/pam.d/login
    exits 0 wmlrc enable "$@"
    sed -i 's/pam_unix.so/& nodelay/' $stack
}

# admits USER COMMAND ANSWER UID: COMMAND prompts, takes ANSWER, and runs `id` as UID.
admits() {
    in_terminal "$1" "$2"
    shows "$prompt"
    answer "$3"
    ends_with 0
    says "uid=$4("
}

sudo_admits_the_face_and_falls_back_to_the_password() {
    set_up sudo
    admits alice 'sudo id' '' 0
    admits alice 'sudo -i id' ' ' 0
    admits alice 'sudo id' "$password" 0
    attempts_are 2
    # While it authenticates, sudo's real uid is still that of whoever ran it.
    [[ $(grep -c ' attempt .* caller=61001 ' /run/log) == 2 ]]

    in_front_of_camera $stranger_face
    in_terminal alice 'sudo id'
    shows "$prompt"
    answer ''
    shows 'Sorry, try again'
    shows "$prompt"
    never_says uid=0
    answer "$password"
    ends_with 0
    says uid=0
}

sudo_without_a_terminal_starts_no_camera_and_leaks_no_password() {
    set_up sudo
    exits 1 as alice setsid -w sudo id
    exits 1 as alice sudo -n id
    exits 0 as alice sudo -S cat <<<"$password"
    never_says "$password"
    attempts_are 0
}

# With targetpw, sudo asks bob for alice's password, as su does.
sudo_does_not_lend_a_face_to_another_user() {
    set_up sudo
    printf '%s\n' 'Defaults targetpw' 'bob ALL=(ALL) ALL' >>/etc/sudoers
    exits 1 as bob sudo -S -u alice id <<<''
    never_says face
    attempts_are 0
    grep -q 'outcome=remote .* caller=61002 ' /run/log
}

su_admits_the_face_and_falls_back_to_the_password() {
    set_up su
    admits alice 'su alice -c id' '' 61001
    admits alice 'su - alice -c id' '' 61001
    in_front_of_camera $stranger_face
    exits 1 as alice su alice -c id <<<''
    says 'not recognised'
    admits alice 'su alice -c id' "$password" 61001
    attempts_are 3
}

su_from_a_user_with_no_local_session_starts_no_camera() {
    set_up su
    in_terminal bob 'su alice -c id'
    shows 'Password: '
    answer ''
    ends_with 1
    exits 0 as bob su alice -c id <<<"$password"
    never_says face
    attempts_are 0
    grep -q 'outcome=remote .* caller=61002 user="alice" service="su"' /run/log
}

login_admits_the_face_and_falls_back_to_the_password() {
    set_up login
    echo 'id; exit' >/home/alice/.profile
    admits root 'login alice' '' 61001
    in_front_of_camera $stranger_face
    in_terminal root 'login alice'
    shows "$prompt"
    answer ''
    shows 'not recognised'
    shows 'login: '
    answer alice
    shows "$prompt"
    answer "$password"
    ends_with 0
    says uid=61001
    attempts_are 2
}

a_locker_admits_the_face_and_after_three_failures_the_password() {
    set_up swaylock
    exits 0 unlock_with swaylock ''
    in_front_of_camera $stranger_face
    exits 0 unlock_with swaylock '' '' '' "$password"
    [[ $(grep -c refused <<<"$said") == 3 ]]
    exits 0 unlock_with swaylock '' '' '' "$password"
    says 'locked out'
    attempts_are 6
    in_front_of_camera $alice_face
    exits 0 wmlrc unlock alice
    exits 0 unlock_with swaylock wrong ''
}

a_locked_or_expired_account_stays_out() {
    set_up sudo swaylock
    passwd -ql alice
    exits 1 unlock_with swaylock ''
    exits 1 as alice sudo -S id <<<''
    passwd -qu alice
    chage -E 1 alice
    exits 1 unlock_with swaylock ''
    exits 1 as alice sudo -S id <<<''
    attempts_are 0
    chage -E -1 alice
    exits 0 unlock_with swaylock ''
}

# The tally file is made by sudo, which is root, and then belongs to alice, so a locker can write it.
faillock_and_faces_agree_in_each_documented_stack() {
    set_up sudo swaylock
    mkdir /run/faillock
    echo nodelay >/etc/security/faillock.conf
    local system
    for system in Fedora Arch 'Debian with faillock'; do
        documented_stack "$system" | sed '/pam_faildelay/d; s/pam_unix.so/& nodelay/' >$stack
        exits 1 as alice sudo -S id <<<wrong
        faillock --user alice --reset
        exits 0 wmlrc unlock alice # on a slow machine she would use up her camera time
        in_front_of_camera $stranger_face
        exits 1 as alice sudo -S id <<<''
        exits 1 unlock_with swaylock '' '' ''
        says 'not recognised'
        (($(faillock_count) == 0)) || fail "$system: a failed face was counted: $said"
        exits 0 unlock_with swaylock "$password"

        in_front_of_camera $alice_face
        exits 0 as alice sudo -S id <<<''
        exits 1 unlock_with swaylock wrong wrong wrong
        (($(faillock_count) == 3)) || fail "$system: wrong passwords were not counted"
        exits 1 as alice sudo -S id <<<''
        exits 1 unlock_with swaylock ''
        faillock --user alice --reset
        exits 0 unlock_with swaylock ''
    done
}

the_documented_hands_free_stack_needs_no_prompt() {
    set_up kde
    documented_stack Hands-free >/etc/pam.d/kde-fingerprint
    exits 0 wmlrc enable --force kde-fingerprint
    exits 0 unlock_with kde-fingerprint ignored
    never_says "$prompt"
    in_front_of_camera $stranger_face
    exits 1 unlock_with kde-fingerprint "$password"
}

worker_is_gone() { ! pgrep -x wmlrc-worker; }

ctrl_c_ends_sudo_and_the_worker() {
    set_up sudo
    rm /run/camera/*
    { printf 'P5 640 480 255\n' && head -c $((640 * 480)) /dev/zero | tr '\0' '\200'; } >/run/wall.pgm
    seq -f '/run/camera/%g.pgm' 500 | xargs -n 1 ln /run/wall.pgm
    in_terminal alice 'sudo id'
    shows "$prompt"
    answer ''
    # Stopped, the worker cannot finish by itself.
    eventually pgrep -x wmlrc-worker
    kill -STOP "$(pgrep -x wmlrc-worker)"
    printf '\3' >&"$keys"
    ends_with 1
    never_says uid=0
    eventually worker_is_gone
    eventually grep 'attempt outcome=cancelled' /run/log
}

i3lock_unlocks_by_face_and_by_password() {
    hash Xvfb xdotool || skip "needs Xvfb and xdotool"
    set_up i3lock
    dpkg -x /run/packages/i3lock_*.deb /tmp/i3lock
    export DISPLAY=:0
    Xvfb :0 -ac -noreset -screen 0 320x240x24 2>/dev/null &
    eventually xdotool getmouselocation
    lock_screen
    xdotool key Return
    wait $!
    lock_screen --ignore-empty-password
    xdotool key Return space Return
    wait $!
    attempts_are 2

    in_front_of_camera $stranger_face
    lock_screen
    xdotool key Return
    eventually grep 'Authentication failure' /tmp/i3lock.log
    xdotool type "$password"
    xdotool key Return
    wait $!
    attempts_are 3
}

# i3lock closes the descriptor that it is given once the screen is locked.
lock_screen() {
    mkfifo /tmp/locked
    XSS_SLEEP_LOCK_FD=9 exec setpriv --reuid alice --regid 100 --clear-groups \
        /tmp/i3lock/usr/bin/i3lock --nofork --debug "$@" 9>/tmp/locked &>/tmp/i3lock.log &
    cat /tmp/locked
    rm /tmp/locked
}

tell_on_machine \
    sudo_admits_the_face_and_falls_back_to_the_password \
    sudo_without_a_terminal_starts_no_camera_and_leaks_no_password \
    sudo_does_not_lend_a_face_to_another_user \
    su_admits_the_face_and_falls_back_to_the_password \
    su_from_a_user_with_no_local_session_starts_no_camera \
    login_admits_the_face_and_falls_back_to_the_password \
    a_locker_admits_the_face_and_after_three_failures_the_password \
    a_locked_or_expired_account_stays_out \
    faillock_and_faces_agree_in_each_documented_stack \
    the_documented_hands_free_stack_needs_no_prompt \
    ctrl_c_ends_sudo_and_the_worker \
    i3lock_unlocks_by_face_and_by_password
