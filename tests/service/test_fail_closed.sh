#!/bin/bash
# Whatever changes or breaks under the service, no wrong face gets in, the password does, and
# `status` and `doctor` say what a login would find.
source tests/support/machine.sh

models=/var/lib/wmlrc

set_up() {
    enrol_alice
    exits 0 wmlrc enable swaylock
    exits 0 unlock_with swaylock ''
}

# only_the_password_works CAUSE
only_the_password_works() {
    exits 1 unlock_with swaylock ''
    exits 0 unlock_with swaylock "$password"
    exits 0 wmlrc status --json
    jq -e '.ready == [] and .blocked == ["alice"]' <<<"$said" >/dev/null || fail "$said"
    said=$(wmlrc doctor) || true
    says "$1"
    never_says "alice has 1 look"
}

# during_an_attempt COMMAND...: the worker is held while COMMAND runs, and then sees alice.
during_an_attempt() {
    local attempt frame status=0
    convert -size 64x48 xc:grey /run/camera/0-100.pgm
    for frame in {101..299}; do ln -f /run/camera/0-100.pgm "/run/camera/0-$frame.pgm"; done
    unlock_with swaylock '' >/tmp/said 2>&1 &
    attempt=$!
    eventually pkill -STOP -x wmlrc-worker
    exits 0 "$@"
    pkill -CONT -x wmlrc-worker || fail "the attempt was over too soon"
    wait $attempt || status=$?
    rm /run/camera/0-*
    return $status
}

nobody_gets_in_once_a_revocation_has_returned() {
    set_up
    during_an_attempt true
    exits 1 during_an_attempt wmlrc off
    exits 0 wmlrc on
    exits 1 during_an_attempt wmlrc off alice
    exits 0 wmlrc on alice
    exits 1 during_an_attempt passwd -ql alice
    exits 0 passwd -qu alice
    exits 0 wmlrc unlock alice
    exits 0 wmlrc add alice --label other --from /run/faces/$stranger_face/01.jpg
    exits 1 during_an_attempt wmlrc remove alice look-1 --yes
    exits 0 wmlrc add alice --from /run/faces/"$alice_face"/0[1-3].jpg
    exits 1 during_an_attempt wmlrc remove alice --yes
    (($(grep -c 'attempt outcome=recognised' /run/log) == 2)) || fail "$(</run/log)"
}

make_alice_again() { useradd -u 61001 -g 100 alice; }

a_leavers_face_does_not_open_the_next_account_of_that_name() {
    set_up
    userdel alice
    exits 1 wmlrc doctor
    says "alice gets no face login: the account is gone"
    make_alice_again
    chpasswd -c SHA256 <<<"alice:$password"
    useradd carol
    only_the_password_works "deleted and made again"
    exits 2 wmlrc add alice --from /run/faces/$stranger_face/01.jpg
    exits 0 wmlrc on alice
    exits 1 unlock_with swaylock ''
    exits 0 wmlrc remove alice --yes
    exits 0 wmlrc add alice --from /run/faces/$stranger_face/0[1-5].jpg
    in_front_of_camera $stranger_face
    exits 0 unlock_with swaylock ''
}

nor_does_it_where_neither_account_has_a_password() {
    start_service
    echo 'refuse = { locked_accounts = false; };' >>/etc/wmlrc/wmlrc.conf
    usermod -p '!' alice
    exits 0 wmlrc add alice --from /run/faces/"$alice_face"/0[1-5].jpg
    in_front_of_camera "$alice_face"
    useradd carol
    exits 0 wmlrc test alice
    userdel alice
    make_alice_again
    exits 2 wmlrc test alice
    useradd dave
    exits 2 wmlrc test alice
    says "deleted and made again"
}

a_face_left_under_a_former_uid_can_be_erased() {
    enrol_alice
    usermod -u 61003 alice
    exits 1 wmlrc doctor
    says "sudo wmlrc remove alice --yes"
    exits 2 as alice wmlrc remove alice --yes
    test -e $models/61001.model
    exits 0 wmlrc remove alice --yes
    test ! -e $models/61001.model
    exits 2 wmlrc remove alice --yes
    says "alice has no looks"
}

a_new_password_or_a_new_colleague_changes_nothing() {
    set_up
    chpasswd -c SHA256 <<<"alice:another"
    exits 0 unlock_with swaylock ''
    useradd carol
    usermod -c Alice alice
    exits 0 unlock_with swaylock ''
    # Both between two logins cannot be told from a new account.
    chpasswd -c SHA256 <<<"alice:$password"
    useradd dave
    only_the_password_works "--same-person"
    exits 0 wmlrc on alice --same-person
    exits 0 unlock_with swaylock ''
}

an_account_whose_lock_cannot_be_read_counts_as_locked() {
    set_up
    cp /etc/shadow /tmp/shadow
    for damage in '/^alice:/d' 's/^alice:.*/alice:cut short/'; do
        sed "$damage" /tmp/shadow >/etc/shadow
        exits 2 wmlrc test alice
        says "cannot tell whether the account is locked"
    done
    rm /etc/shadow
    exits 2 wmlrc test alice
    says "cannot tell whether the account is locked"
    cp /tmp/shadow /etc/shadow
    exits 0 wmlrc test alice
}

a_read_only_or_full_folder_is_reported() {
    set_up
    cp -a $models /tmp/models
    mount -t tmpfs -o size=1m,mode=700 models $models
    cp -a /tmp/models/*.{model,owner} $models
    dd if=/dev/zero of=$models/filler bs=4k 2>/dev/null || chmod 600 $models/filler
    only_the_password_works "No space left"
    exits 1 wmlrc doctor
    rm $models/filler
    exits 0 unlock_with swaylock ''
    eventually mount -o remount,ro $models
    only_the_password_works "Read-only file system"
    exits 1 wmlrc doctor
}

damaged_or_loose_networks_admit_nobody() {
    set_up
    local weights
    for weights in /usr/lib/wmlrc/*.weights; do
        cp "$weights" /tmp/whole
        dd if=/dev/zero of="$weights" bs=4096 seek=40 count=1 conv=notrunc status=none
        only_the_password_works "${weights##*/}"
        exits 2 wmlrc add bob --from /run/faces/$stranger_face/01.jpg
        cp /tmp/whole "$weights"
    done
    mkdir -m 777 /tmp/networks
    cp /usr/lib/wmlrc/*.weights /tmp/networks
    echo 'networks = "/tmp/networks";' >>/etc/wmlrc/wmlrc.conf
    only_the_password_works /tmp/networks
    chmod 755 /tmp/networks
    exits 0 unlock_with swaylock ''
}

too_little_memory_is_named() {
    set_up
    if ldd /usr/lib/wmlrc/enrolld | grep -q asan; then
        echo "the sanitiser itself cannot start under a limit; the plain build tests this" >&2
        return
    fi
    local service kilobytes short=0
    service=$(pgrep -ox enrolld)
    for kilobytes in 400000 60000 40000 30000 20000 14000 10000; do
        prlimit --pid "$service" --as=$((kilobytes * 1024))
        said=$(wmlrc test alice 2>&1) && continue
        says memory
        ((++short))
    done
    ((short >= 2)) || fail "no limit was low enough"
    exits 0 unlock_with swaylock "$password"
}

tell_on_machine \
    nobody_gets_in_once_a_revocation_has_returned \
    a_leavers_face_does_not_open_the_next_account_of_that_name \
    nor_does_it_where_neither_account_has_a_password \
    a_face_left_under_a_former_uid_can_be_erased \
    a_new_password_or_a_new_colleague_changes_nothing \
    an_account_whose_lock_cannot_be_read_counts_as_locked \
    a_read_only_or_full_folder_is_reported \
    damaged_or_loose_networks_admit_nobody \
    too_little_memory_is_named
