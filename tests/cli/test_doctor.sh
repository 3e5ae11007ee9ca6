#!/bin/bash
# `wmlrc doctor` names each fault, and the command that it gives mends it.
source tests/support/machine.sh

settings=/etc/wmlrc/wmlrc.conf

# Here everything is root's already, and a look comes from photos.
sudo() {
    if [[ $1 == wmlrc && $2 == add ]]; then
        wmlrc add "${3:-alice}" --force --from /run/faces/"$alice_face"/0[1-8].jpg
    else
        "$@"
    fi
}

examine() {
    said=$("$@" wmlrc doctor --json) || (($? == 1))
    jq -e 'all(.findings[]; .grade == "ok" or .grade == "skipped" or .fix)' <<<"$said" >/dev/null ||
        fail "a finding has no fix: $said"
}

# finds GRADE AREA TEXT [as USER]: exactly once. $fix is its command.
finds() {
    examine "${@:4}"
    fix=$(jq -er --arg grade "$1" --arg area "$2" --arg text "$3" '[.findings[] |
        select(.grade == $grade and .area == $area and (.message | contains($text)))] |
        select(length == 1) | .[0].fix // ""' <<<"$said") || fail "no single $*: $said"
}

finds_and_mends() {
    finds "$@"
    eval "$fix" >/dev/null
    examine
    never_says "$3"
}

set_up() {
    enrol_alice
    exits 0 wmlrc enable sudo swaylock
}

a_new_machine_is_led_to_face_login() {
    [[ $can_enrol ]] || skip "needs faces and networks"
    mkdir /etc/wmlrc /run/camera
    echo 'camera = { device = "/run/camera"; };' >$settings
    finds skipped looks "only the service"
    finds problem service "cannot reach"
    eval "$fix" 2>/run/log
    eventually wmlrc list
    finds_and_mends problem looks "nobody is enrolled"
    finds_and_mends warning pam "no service has face login"
    exits 0 wmlrc doctor
    says "sudo has face login, from $stack:"
    says "alice has 1 look"
    says "No problem was found"
    exits 0 as alice wmlrc doctor
    says "only root can see"
    exits 1 as bob wmlrc doctor
    says "$ sudo wmlrc add bob"
    never_says alice
}

wrong_and_weak_settings_are_named() {
    set_up
    echo 'refuse = { photos = false; remote = false; locked_accounts = false; };' >>$settings
    finds warning settings refuse.photos
    finds warning settings refuse.remote
    finds warning settings refuse.locked_accounts
    finds warning cameras "its photos log in"
    chmod 666 $settings
    finds_and_mends problem settings "another user could change it"
    echo 'timout = 3;' >>$settings
    finds problem settings "line 3: there is no setting timout"
    finds skipped looks "until the settings"
    finds ok pam "swaylock has face login"
}

missing_parts_are_named() {
    set_up
    rm /usr/lib/wmlrc/{wmlrc-worker,photo-far.weights} "$module"
    truncate -s 1000 /usr/lib/wmlrc/detector.weights
    finds problem service wmlrc-worker
    finds problem networks photo-far.weights
    finds problem networks detector.weights
    finds problem pam "needs pam_wmlrc.so, which is missing"
}

a_look_on_an_absent_camera_is_named() {
    set_up
    echo 'camera = { device = "/run/no camera"; };' >$settings
    finds problem cameras "/run/no camera"
    finds problem looks "needs the camera folder"
}

loose_and_tight_permissions_are_mended() {
    set_up
    chmod 777 /var/lib/wmlrc
    finds_and_mends problem permissions "/var/lib/wmlrc must"
    chmod 644 /var/lib/wmlrc/61001.model
    finds_and_mends problem permissions "61001.model must"
    chmod 600 /etc/wmlrc/services
    finds_and_mends problem permissions "mode 644"
    chmod 600 /run/wmlrc/socket
    finds_and_mends problem permissions "lockers cannot write"
    exits 0 unlock_with swaylock ''
}

looks_that_cannot_be_used_are_mended() {
    set_up
    exits 0 wmlrc off
    finds_and_mends warning looks "off for everyone"
    exits 0 wmlrc off alice
    finds_and_mends warning looks "off for alice" as alice
    in_front_of_camera $stranger_face
    exits 1 unlock_with swaylock '' '' '' '' ''
    finds_and_mends warning looks "alice is locked out"
    truncate -s 100 /var/lib/wmlrc/61001.model
    finds_and_mends problem looks "61001.model"
    passwd -ql alice
    finds warning looks "the account is locked" as alice
    eval "$fix"
    in_front_of_camera $alice_face
    exits 0 unlock_with swaylock ''
}

a_name_in_a_fix_stays_one_word() {
    set_up
    local name="CORP\\o'neil \$(touch oops)"
    echo "$name:x:61003:100::/:/bin/sh" >>/etc/passwd
    exits 0 sudo wmlrc add "$name"
    finds warning looks "a look of alice also matches CORP"
    exits 0 wmlrc off "$name"
    cd /tmp
    finds_and_mends warning looks "face login is off for CORP"
    [[ ! -e oops ]]
}

# with_line TEXT: the face line of common-auth becomes TEXT.
with_line() { sed -i "/pam_wmlrc/c auth $1" $stack; }

dangerous_lines_are_named_once() {
    start_service
    exits 0 wmlrc enable sudo login
    with_line 'sufficient pam_wmlrc.so listed'
    finds problem pam "(sufficient): a face skips pam_group.so"
    [[ $fix == "sudoedit $stack"* ]]
    with_line '[success=2 auth_err=die default=ignore] pam_wmlrc.so listed prompt=never'
    finds problem pam "with prompt=never, after a failed face the right password is refused"
    with_line '[success=2 auth_err=die conv_err=die default=ignore] pam_wmlrc.so'
    finds problem pam "lacks \`listed\`" as alice
    with_line '[success=2 auth_err=die conv_err=die default=ignore] pam_wmlrc.so listd'
    finds problem pam "unknown argument 'listd'"
    with_line '[success=2 auth_err=die conv_err=die default=ignore] pam_wmlrc.so listed socket=/run/x'
    finds problem pam "asks at /run/x"
    with_line 'required pam_wmlrc.so listed'
    finds problem pam "the right password is refused"
}

a_list_that_is_out_of_step_is_mended() {
    mkdir /etc/wmlrc
    printf '%s\n' swaylock sshd >/etc/wmlrc/services
    finds_and_mends problem pam "swaylock is listed, but its stack has no face line"
    finds_and_mends problem pam "sshd has face login"
    sed -i '1i auth sufficient pam_python.so /lib/security/howdy/pam.py' /etc/pam.d/swaylock
    finds warning pam "swaylock also runs Howdy"
}

tell_on_machine \
    a_new_machine_is_led_to_face_login \
    wrong_and_weak_settings_are_named \
    missing_parts_are_named \
    a_look_on_an_absent_camera_is_named \
    loose_and_tight_permissions_are_mended \
    looks_that_cannot_be_used_are_mended \
    a_name_in_a_fix_stays_one_word \
    dangerous_lines_are_named_once \
    a_list_that_is_out_of_step_is_mended
