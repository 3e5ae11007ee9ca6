#!/bin/bash
# Many machines from one desk: bulk enrolment, export, import, rebind, and settings by service.
source tests/support/machine.sh

settings=/etc/wmlrc/wmlrc.conf

json() { jq -e "$@" <<<"$said" >/dev/null || fail "not so: ${*: -1} in $said"; }
fingerprint() { cat /var/lib/wmlrc/*.model | cksum; }
without_camera() { echo 'camera = { device = "/run/none"; }; nod = false;' >$settings; }
with_camera() { echo 'camera = { device = "/run/camera"; }; nod = false; timeout = 60;' >$settings; }

# The build folder may be out of sight inside the machine, so it is opened first.
exec {build}<"$WMLRC_BUILD"
paint_mask() {
    [[ -x /usr/lib/wmlrc/tools/paint ]] || install -D -t /usr/lib/wmlrc/tools "/dev/fd/$build/tools/paint"
    /usr/lib/wmlrc/tools/paint mask "$@"
}

begin() {
    [[ $can_enrol ]] || skip "needs faces and networks: set FACES=DIR and NETWORKS=DIR"
    start_service
    cd /tmp
    mkdir staff
}

# accounts FIRST_UID NAME...
accounts() {
    local name uid=$1
    for name in "${@:2}"; do
        sed -i "/^$name:/d" /etc/passwd /etc/shadow
        echo "$name:x:$((uid++)):100::/:/bin/sh" >>/etc/passwd
        echo "$name:\$1\$$uid\$0123456789:20000:0:99999:7:::" >>/etc/shadow
    done
}

become_another_machine() {
    pkill -x enrolld
    wait
    rm -r /var/lib/wmlrc
    start_service
}

# face_logs_in USER: through PAM.
face_logs_in() {
    in_front_of_camera "$1"
    rm /run/camera/1[3-5].jpg
    echo | as "$1" locker swaylock
}

twenty_four_people_are_enrolled_once_and_log_in_elsewhere() {
    begin
    local person people=(/run/faces/s*)
    people=("${people[@]##*/}")
    ((${#people[@]} == 24))
    for person in "${people[@]}"; do mkdir "staff/$person" && cp "/run/faces/$person"/0[1-3].jpg "$_"; done
    accounts 62000 "${people[@]}"
    without_camera
    exits 0 wmlrc add --all --from staff
    says "[24/24]"
    says "24 enrolled, 0 unchanged, 0 failed"
    says "admit nobody here"
    exits 0 wmlrc export staff.looks
    [[ $(stat -c %a staff.looks) == 600 ]]
    with_camera
    exits 0 wmlrc enable swaylock
    exits 1 face_logs_in s01

    become_another_machine
    accounts 63000 "${people[@]}"
    exits 0 wmlrc import staff.looks
    says "Looks imported: 24"
    for person in "${people[@]}"; do exits 0 face_logs_in "$person"; done
    in_front_of_camera s03
    exits 1 as s01 locker swaylock <<<''
}

one_bad_entry_stops_nobody_else_and_a_second_run_changes_nothing() {
    begin
    accounts 62000 carol dave erin
    cp /run/faces/s01/01.jpg staff/alice.JPG
    mkdir staff/{bob,carol,dave}
    cp /run/faces/s03/0[1-3].jpg staff/bob
    paint_mask /run/faces/s03/04.jpg staff/bob/masked.png
    echo torn >staff/bob/torn.jpg
    cp /run/faces/s04/01.jpg staff/carol/one.jpg
    cp /run/faces/s06/01.jpg staff/carol/other.jpg
    cp /run/faces/s04/02.jpg staff/ghost.jpg
    echo list >staff/notes.txt
    in_front_of_camera s01
    exits 1 wmlrc add --all --from staff
    says "alice: enrolled"
    says "torn.jpg: not used"
    says "carol: failed: the samples show more than one person"
    says "dave: failed: there is no photo"
    says "ghost: failed: there is no account"
    says "notes.txt: passed over"
    exits 0 wmlrc test alice
    exits 0 wmlrc list bob
    says "3 samples and 1 masked, camera folder"

    local before
    before=$(fingerprint)
    said=$(wmlrc add --all --from staff --json 2>/dev/null) && fail "some should have failed"
    json '.enrolled == 0 and .unchanged == 2 and .failed == 3 and .people[1].user == "bob"'
    [[ $(fingerprint) == "$before" ]]
    exits 2 as alice wmlrc add --all --from staff
    says "try sudo"
}

an_import_overwrites_nothing_unasked_and_a_damaged_one_nothing_at_all() {
    begin
    in_front_of_camera s01
    exits 0 wmlrc add alice --from /run/faces/s01/0[1-3].jpg
    exits 0 wmlrc add bob --from /run/faces/s03/0[1-3].jpg
    exits 0 wmlrc off bob
    exits 0 wmlrc export both
    exits 2 wmlrc export both
    says "--force"
    exits 1 wmlrc export --force one alice nobody-here
    says "nobody-here was left out"
    exits 2 as alice wmlrc export mine alice
    [[ $(echo ./*) == "./both ./one ./staff" ]]

    become_another_machine
    exits 0 wmlrc add alice --from /run/faces/s01/0[4-6].jpg
    local before
    before=$(fingerprint)
    head -c -1 both >short
    exits 2 wmlrc import --force short
    says "short: damaged"
    exits 2 wmlrc import /run/faces/s01/01.jpg
    says "not a file of"
    exits 1 wmlrc import one
    says "--force replaces it"
    [[ $(fingerprint) == "$before" ]]
    exits 0 wmlrc import --force both
    exits 0 wmlrc import both
    says "here already: 2"
    exits 0 wmlrc status
    says "Off:         bob"
    userdel bob
    exits 1 wmlrc import both
    says "bob was not imported: this machine has no such account"
    exits 1 wmlrc export --force both
    says "bob was left out"
}

a_look_is_bound_only_to_a_camera_of_its_own_spectrum() {
    begin
    cp /run/faces/s01/01.jpg staff/alice.jpg
    without_camera
    exits 0 wmlrc add --all --from staff
    with_camera
    exits 0 wmlrc status
    says "No camera:   alice"
    says "sudo wmlrc rebind"
    exits 1 wmlrc doctor
    says "sudo wmlrc rebind alice"
    convert /run/faces/s03/0[1-3].jpg -colorspace gray /run/camera/%d.pgm
    exits 1 wmlrc rebind
    says "it is in colour, and no camera here is"
    exits 0 wmlrc add bob
    exits 0 wmlrc export infrared bob
    exits 1 wmlrc doctor
    says "bob has no photo check, and nod is false"

    in_front_of_camera s01
    exits 0 wmlrc rebind alice
    exits 0 wmlrc test alice
    exits 0 wmlrc remove bob --yes
    exits 0 wmlrc import infrared
    says "none here sees by the same light"
    exits 1 wmlrc rebind
    says "it is infrared"
}

one_file_makes_the_lock_lenient_and_sudo_strict_for_one_group() {
    enrol_alice
    exits 0 wmlrc add bob --from /run/faces/$stranger_face/0[1-5].jpg
    exits 0 wmlrc enable sudo swaylock
    groupadd clinic
    usermod -aG clinic alice
    cat >$settings <<'END'
camera = { device = "/run/camera"; };
services = (
  { names = [ "swaylock", "i3lock" ]; nod = false; },
  { names = [ "sudo", "su" ]; security = "strict"; nod = false; mask = { allow = false; }; }
);
groups = [ "clinic" ];
timeout = 60;
END
    exits 0 wmlrc status
    says "swaylock   standard, no nod, 60 s; bare, mask, sunglasses; only for clinic"
    says "sudo-i     strict, no nod, 60 s; bare, sunglasses; only for clinic"
    exits 0 unlock_with sudo ''
    exits 0 wmlrc test alice --service sudo

    rm /run/camera/*
    for i in 09 10 11 12; do paint_mask "/run/faces/$alice_face/$i.jpg" "/run/camera/$i.png"; done
    exits 0 unlock_with swaylock ''
    exits 0 wmlrc test alice --service swaylock
    exits 1 wmlrc test alice --service sudo
    exits 1 unlock_with sudo ''
    says "a mask is not allowed"
    exits 1 unlock_with sudo-i ''
    says "a mask is not allowed"

    in_front_of_camera $stranger_face
    exits 0 as bob locker swaylock <<<"$password"
    never_says Enter
    exits 1 as bob locker swaylock <<<''
    ! grep -q 'attempt.*user="bob"' /run/log
}

an_entry_that_can_never_apply_and_an_unknown_group_are_reported() {
    start_service
    cat >>$settings <<'END'
services = (
  { names = [ "sudo", "swaylok" ]; groups = [ "staf" ]; },
  { names = [ "SUDO" ]; security = "strict"; }
);
END
    exits 1 wmlrc doctor
    says "line 3 can never apply to 'swaylok'"
    says "line 4 can never apply to 'SUDO', which line 3 names first"
    says "there is no group 'staf'"
    exits 0 wmlrc status --json
    json '.mistakes | length == 3'
}

tell_on_machine \
    twenty_four_people_are_enrolled_once_and_log_in_elsewhere \
    one_bad_entry_stops_nobody_else_and_a_second_run_changes_nothing \
    an_import_overwrites_nothing_unasked_and_a_damaged_one_nothing_at_all \
    a_look_is_bound_only_to_a_camera_of_its_own_spectrum \
    one_file_makes_the_lock_lenient_and_sudo_strict_for_one_group \
    an_entry_that_can_never_apply_and_an_unknown_group_are_reported
