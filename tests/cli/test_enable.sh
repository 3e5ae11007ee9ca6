#!/bin/bash
# `wmlrc enable`, `disable` and `status`, on the PAM files of Debian's packages.
source tests/support/machine.sh

list=/etc/wmlrc/services
face_line='auth [success=2 auth_err=die conv_err=die default=ignore] pam_wmlrc.so listed'

list_is() { [[ $(sort $list | xargs) == "$*" ]] || fail "the list has: $(xargs <$list)"; }

password_works() {
    exits 0 unlock_with "${1:-swaylock}" "$password"
    exits 1 unlock_with "${1:-swaylock}" wrong ''
}

# Does what the last `wmlrc enable` asked for.
follow_advice() {
    [[ $said =~ add\ this\ to\ ([^,]+),\ directly\ above\ line\ ([0-9]+) ]] || fail "no advice: $said"
    sed -i "${BASH_REMATCH[2]}i $(grep pam_wmlrc.so <<<"$said")" "${BASH_REMATCH[1]}"
}

every_service_is_enabled_and_the_last_disable_restores_the_files() {
    remember
    local service services=(sudo su doas login polkit gdm sddm lightdm kde swaylock hyprlock i3lock
        xscreensaver)
    for service in "${services[@]}"; do exits 0 wmlrc enable "$service"; done
    list_is doas gdm-password hyprlock i3lock kde lightdm login polkit-1 sddm su su-l sudo sudo-i \
        swaylock xscreensaver
    [[ $(grep -c pam_wmlrc $stack) == 1 ]]
    exits 0 wmlrc status
    says "doas, gdm-password, hyprlock, i3lock, lightdm, login, polkit-1, sddm, su, su-l, sudo,"
    says "sudo-i, swaylock, xscreensaver, kde"
    never_says sshd
    for service in $(<$list) sshd; do password_works "$service"; done
    for service in "${services[@]}"; do
        grep -q pam_wmlrc $stack
        exits 0 wmlrc disable "$service"
    done
    nothing_changed
    [[ -z $(find /run -maxdepth 1 -name 'wmlrc-draft*') ]]
}

only_the_named_service_offers_the_face() {
    enrol_alice
    exits 0 wmlrc enable login polkit kde
    local service
    for service in login polkit-1 KDE; do exits 0 unlock_with $service ''; done
    for service in swaylock i3lock sshd sudo unheard-of; do
        exits 1 unlock_with $service ''
        never_says face
    done
    exits 0 as alice wmlrc status --json
    [[ $(jq -c '[.enabled, .ready, .service]' <<<"$said") == '[["login","polkit-1","kde"],["alice"],true]' ]]
    exits 0 wmlrc off alice
    exits 0 wmlrc status
    says "Off:         alice"
}

repeating_a_command_changes_nothing_in_any_case_or_umask() {
    umask 077
    exits 0 wmlrc enable SUDO
    [[ $(stat -c %a /etc/wmlrc $list $stack | xargs) == '755 644 644' ]]
    remember
    exits 0 wmlrc enable sudo Sudo-I sudo
    exits 0 wmlrc disable su
    nothing_changed
    exits 0 wmlrc disable sudo-i
    [[ ! -e $list ]]
    exits 0 wmlrc disable sudo
}

pam_auth_update_stays_in_charge() {
    exits 0 wmlrc enable swaylock
    exits 0 pam-auth-update --package --enable fprintd
    never_says "Local modifications"
    grep -q pam_wmlrc $stack
    exits 0 wmlrc enable i3lock
    says "fprintd is in the same stack"
    exits 0 wmlrc disable --all
    exits 0 pam-auth-update --package
    never_says "Local modifications"
    grep -q pam_fprintd $stack
    exits 1 grep pam_wmlrc $stack
    password_works
}

costs_are_pointed_out() {
    sed 's/pam_fprintd.so.*/pam_howdy.so/' /usr/share/pam-configs/fprintd >/usr/share/pam-configs/howdy
    pam-auth-update --package --enable howdy
    start_service
    exits 0 wmlrc enable su sudo gdm
    says "anyone who has a shell"
    says "already runs as you"
    says "no keyring"
    says "Howdy is in the same stack"
    says "Nobody is enrolled yet"
}

remote_shared_and_hostile_names_are_refused() {
    local name
    for name in sshd SSHD vsftpd; do refused "are remote" wmlrc enable --force sudo $name; done
    for name in other common-auth; do refused "many services share" wmlrc enable --force $name; done
    for name in '' . ../pam.d/sudo /etc/pam.d/sudo $'sudo\nsshd' 'sudo sshd' 'sudo#' '*' $'\e[2J' \
        "$(printf 'a%.0s' {1..300})"; do
        refused "not the name of a PAM service" wmlrc enable --force -- "$name"
        never_says $'\e'
    done
    refused "there is no /etc/pam.d/sudp" wmlrc enable sudp
    refused "there is no service sudp" wmlrc disable sudp
    refused "name a service" wmlrc enable
    refused "--all" wmlrc disable
    refused "only root" as alice wmlrc enable sudo
    refused "only root" as alice wmlrc disable --all
    rm /etc/pam.d/sddm
    refused "install that program first" wmlrc enable sddm
    cp /etc/pam.d/swaylock /etc/pam.d/vlock
    refused "add --force" wmlrc enable vlock
    refused "includes none of common-auth" wmlrc enable --force runuser
    exits 0 wmlrc enable --force vlock
}

a_missing_module_stops_enable_but_not_the_password_or_disable() {
    mv "$module" /tmp
    refused "install wmlrc first" wmlrc enable swaylock
    cp /tmp/pam_wmlrc.so "$module"
    exits 0 wmlrc enable swaylock
    rm "$module"
    password_works
    echo 'nonsense {' >/etc/wmlrc/wmlrc.conf
    exits 0 wmlrc disable --all
    rm /etc/wmlrc/wmlrc.conf
    nothing_changed
}

a_stack_edited_by_hand_gets_the_line_printed() {
    sed -i '/pam_unix/i auth required pam_env.so' $stack
    refused "edited by hand" wmlrc enable swaylock
    says "$face_line"
    follow_advice
    exits 0 wmlrc enable swaylock
    password_works
    cp $stack /tmp/edited
    exits 0 wmlrc disable --all
    says "the face line stays at $stack"
    cmp $stack /tmp/edited
    rm "$module"
    password_works
}

# pam-auth-update takes this for its own work, and would make success land on pam_deny.
a_jump_changed_for_faillock_is_not_reset() {
    sed -i -e 's/success=1/success=2/' -e '/pam_deny/i auth [default=die] pam_faillock.so authfail' \
        -e '1i auth requisite pam_faillock.so preauth' $stack
    password_works
    refused "edited by hand" wmlrc enable swaylock
    says "success=3"
    follow_advice
    exits 0 wmlrc enable swaylock
    password_works
    exits 0 wmlrc disable --all
    password_works
    pam-auth-update --package --force
    exits 1 unlock_with swaylock "$password"
}

edits_to_the_other_common_files_survive() {
    sed -i 's/pam_unix.so obscure/pam_unix.so remember=5  minlen=12 obscure/' /etc/pam.d/common-password
    echo 'auth optional pam_env.so # mine' >>$stack
    remember
    exits 0 wmlrc enable sudo
    exits 0 wmlrc disable sudo
    nothing_changed
}

a_profile_that_would_cost_any_service_its_password_is_not_used() {
    printf '%s\n' 'auth [success=2 default=ignore] pam_rootok.so' '@include common-auth' >/etc/pam.d/odd
    refused "would break odd" wmlrc enable sudo
    rm /etc/pam.d/odd
    # Behind another module, this one would never ask for the password.
    sed -i 's/nullok try_first_pass/use_first_pass/' /usr/share/pam-configs/unix
    pam-auth-update --package
    refused "the right password is refused" wmlrc enable sudo
}

without_pam_auth_update_the_documented_lines_are_printed() {
    rm /usr/sbin/pam-auth-update
    local system
    for system in Fedora Arch 'Debian with faillock'; do
        documented_stack "$system" >/tmp/documented
        grep -v pam_wmlrc /tmp/documented >$stack
        refused "there is no pam-auth-update" wmlrc enable swaylock
        follow_advice
        diff -w /tmp/documented $stack
        exits 0 wmlrc enable swaylock
        exits 0 wmlrc disable swaylock
    done
}

a_dangerous_line_is_not_switched_on_or_left_unmentioned() {
    sed -i '1i auth sufficient pam_wmlrc.so listed' /etc/pam.d/login
    refused "a face skips" wmlrc enable login
    sed -i '1s/ listed//' /etc/pam.d/login
    exits 1 wmlrc disable swaylock
    says "swaylock still has face login from /etc/pam.d/login:1"
    sed -i '1s/sufficient/required/' /etc/pam.d/login
    exits 3 wmlrc disable --all
    says "the right password is refused"
    echo '@include sudo' >/etc/pam.d/sudo
    refused "includes itself" wmlrc enable sudo
}

a_list_written_by_hand_keeps_its_comments() {
    mkdir /etc/wmlrc
    printf '\xef\xbb\xbf# ours\r\n\r\n  Login # for the console\r\nSWAYLOCK' >$list
    exits 0 wmlrc status
    says "No PAM line: login, swaylock"
    exits 0 wmlrc enable i3lock
    exits 0 wmlrc status
    says "Enabled for: i3lock, login, swaylock"
    exits 0 wmlrc disable swaylock
    cmp $list <(printf '# ours\r\n\r\n  Login # for the console\r\ni3lock\n')
    chmod 666 $list
    refused "mode 644" wmlrc enable sudo
    exits 0 wmlrc disable --all
    [[ ! -e $list ]]
}

runs_at_the_same_time_lose_nothing() {
    remember
    local service services=(i3lock kde lightdm login sddm swaylock)
    printf '%s\n' "${services[@]}" | exits 0 xargs -P 0 -n 1 wmlrc enable
    list_is "${services[@]}"
    [[ $(grep -c pam_wmlrc $stack) == 1 ]]
    printf '%s\n' "${services[@]}" | exits 0 xargs -P 0 -n 1 wmlrc disable
    nothing_changed
}

a_full_disk_leaves_the_password_working() {
    cp -r /etc/pam.d /tmp
    mount -t tmpfs -o size=1m full /etc/pam.d
    cp /tmp/pam.d/* /etc/pam.d
    exits 1 cp /dev/zero /etc/pam.d/.filler
    exits 2 wmlrc enable swaylock
    says "No space left"
    cmp $stack /tmp/pam.d/common-auth
    rm /etc/pam.d/.filler
    exits 0 wmlrc enable swaylock
    password_works
}

changes_reach_the_journal_however_they_are_spelt() {
    mkdir -p /run/systemd/journal
    perl -MIO::Socket::UNIX -e '$| = 1;
        $journal = IO::Socket::UNIX->new(Type => SOCK_DGRAM, Local => shift);
        print $entry while defined $journal->recv($entry, 65536)' \
        /run/systemd/journal/socket >/tmp/journal &
    eventually test -S /run/systemd/journal/socket
    exits 0 wmlrc enable --force swaylock
    exits 0 wmlrc disable --al
    eventually grep -q 'disable outcome=done .* service="all"' /tmp/journal
    grep -q 'enable outcome=done .* service="swaylock"' /tmp/journal
    (($(grep -c '^WMLRC_EVENT=' /tmp/journal) == 2))
}

tell_on_machine \
    every_service_is_enabled_and_the_last_disable_restores_the_files \
    only_the_named_service_offers_the_face \
    repeating_a_command_changes_nothing_in_any_case_or_umask \
    pam_auth_update_stays_in_charge \
    costs_are_pointed_out \
    remote_shared_and_hostile_names_are_refused \
    a_missing_module_stops_enable_but_not_the_password_or_disable \
    a_stack_edited_by_hand_gets_the_line_printed \
    a_jump_changed_for_faillock_is_not_reset \
    edits_to_the_other_common_files_survive \
    a_profile_that_would_cost_any_service_its_password_is_not_used \
    without_pam_auth_update_the_documented_lines_are_printed \
    a_dangerous_line_is_not_switched_on_or_left_unmentioned \
    a_list_written_by_hand_keeps_its_comments \
    runs_at_the_same_time_lose_nothing \
    changes_reach_the_journal_however_they_are_spelt \
    a_full_disk_leaves_the_password_working
