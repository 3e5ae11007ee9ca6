#!/bin/bash
# `wmlrc enable` and `disable` on Fedora's and Arch's stacks, and real logins through them.
source tests/support/machine.sh
source tests/system/distributions/stacks.sh

shipped=/usr/share/authselect/default/local
ours=/etc/authselect/custom/wmlrc

# sudo is root, so it makes the tally file; that then belongs to alice, and a locker can write it.
logins_work() {
    install_sudo
    enrol_alice
    exits 0 wmlrc enable sudo gdm swaylock
    doctor_finds_pam_sound
    exits 0 as alice sudo -S id <<<''
    exits 0 as alice sudo -S id <<<"$password"
    exits 1 as alice sudo -S id <<<wrong
    exits 0 unlock_with gdm-password ''
    exits 0 unlock_with gdm-password "$password"
    (($(grep -c assword <<<"$said") == 1)) || fail "not one prompt: $said"
    exits 1 unlock_with sshd ''
    attempts_are 2

    faillock --user alice --reset
    in_front_of_camera $stranger_face
    exits 1 unlock_with swaylock ''
    (($(faillock_count) == 0)) || fail "a failed face was counted: $said"
    in_front_of_camera $alice_face
    exits 1 unlock_with swaylock wrong wrong wrong
    exits 1 unlock_with swaylock '' "$password"
    exits 1 as alice sudo -S id <<<''
    faillock --user alice --reset
    exits 0 unlock_with swaylock ''
    passwd -ql alice
    exits 1 unlock_with swaylock ''
    passwd -qu alice

    # shellcheck disable=SC2154 # build_machine sets it
    rm "$module"
    exits 0 unlock_with swaylock "$password"
}

fedora_admits_face_and_password_but_no_locked_account() {
    become_fedora local with-faillock
    logins_work
}

so_does_its_profile_for_directories() {
    become_fedora sssd with-faillock
    logins_work
}

so_does_arch() {
    become_arch
    logins_work
}

is_undone_exactly() {
    remember
    exits 0 wmlrc enable sudo
    exits 0 wmlrc enable gdm polkit xsecurelock
    exits 0 wmlrc disable gdm polkit xsecurelock
    [[ $(grep -c pam_wmlrc /etc/pam.d/system-auth) == 1 ]]
    exits 0 wmlrc disable sudo
    nothing_changed
}

disable_undoes_enable_exactly() {
    become_fedora sssd with-faillock with-fingerprint
    is_undone_exactly
    authselect select local >/dev/null
    is_undone_exactly
    # As after `authselect opt-out`.
    cp --remove-destination /etc/authselect/{system,password}-auth /etc/pam.d
    is_undone_exactly
    rmdir /run/faillock
    become_arch
    chmod 444 /etc/pam.d/system-auth
    is_undone_exactly
}

features_chosen_later_hold_for_a_face_and_outlive_disable() {
    become_fedora local
    exits 0 wmlrc enable sudo
    exits 0 authselect enable-feature with-faillock
    exits 0 authselect enable-feature with-pam-u2f-2fa
    [[ $(grep -oE '^auth.*pam_(faillock|u2f|wmlrc|unix)' /etc/pam.d/system-auth | sed 's/.*pam_//' |
        xargs) == 'faillock u2f wmlrc unix faillock' ]]
    doctor_finds_pam_sound
    exits 0 wmlrc disable sudo
    exits 0 authselect current --raw
    [[ $said == 'local with-faillock with-pam-u2f-2fa' ]]
}

the_line_outlives_an_update_of_the_profile_and_enable_follows_it() {
    become_fedora local
    exits 0 wmlrc enable sudo
    echo 'session optional pam_umask.so updated' >>$shipped/system-auth
    exits 0 authselect apply-changes
    grep -q pam_wmlrc /etc/pam.d/system-auth
    pam_findings warning
    says 'has updated the PAM profile that wmlrc'
    says 'sudo wmlrc enable --force sudo'
    exits 0 wmlrc enable --force sudo
    grep -q 'pam_umask.so updated' /etc/pam.d/system-auth
    doctor_finds_pam_sound

    sed -i '/^auth.*pam_unix/s/sufficient/optional/' $shipped/system-auth
    refused 'the right password is refused' wmlrc enable sudo
}

after_another_profile_is_selected_enable_starts_from_that() {
    become_fedora sssd
    remember
    authselect select local >/dev/null
    exits 0 wmlrc enable sudo
    authselect select sssd >/dev/null
    pam_findings problem
    says 'sudo is listed, but its stack has no face line'
    exits 0 wmlrc enable sudo
    grep -q pam_sss /etc/pam.d/system-auth
    authselect select sssd >/dev/null
    exits 0 wmlrc disable sudo
    nothing_changed
}

no_edit_to_authselects_files_is_lost() {
    become_fedora local
    exits 0 authselect create-profile mine --base-on local
    exits 0 authselect select custom/mine
    refused 'templates under /etc/authselect/custom/mine' wmlrc enable sudo
    says 'auth [success=done auth_err=die conv_err=die default=ignore] pam_wmlrc.so listed'
    exits 0 authselect select local
    exits 0 wmlrc enable sudo
    echo 'session optional pam_umask.so mine' >>$ours/password-auth
    exits 0 wmlrc disable sudo
    says "the face line stays at /etc/pam.d/system-auth"
    says "$ours was edited by hand"
    grep -q mine $ours/password-auth
}

a_stack_that_authselect_no_longer_owns_is_left_alone() {
    become_fedora local
    rm /etc/pam.d/password-auth
    ln -s /etc/pam.d/other /etc/pam.d/password-auth
    refused 'authselect check' wmlrc enable sudo
    rm /usr/bin/authselect
    refused 'there is no authselect here' wmlrc enable sudo
}

on_arch_edits_around_the_line_survive() {
    become_arch
    local file=/etc/pam.d/system-auth
    cp $file /tmp/stock
    exits 0 wmlrc enable sudo
    sed -i '1i # mine' $file /tmp/stock
    exits 0 wmlrc disable sudo
    cmp $file /tmp/stock

    exits 0 wmlrc enable sudo
    sed -i '/pam_wmlrc/i auth [success=4 default=ignore] pam_fprintd.so' $file
    cp $file /tmp/edited
    exits 0 wmlrc disable sudo
    says 'another line jumps over it'
    cmp $file /tmp/edited

    sed -i '/pam_fprintd/d; s/ # wmlrc enable//' $file
    exits 0 wmlrc disable --all
    says 'it was added by hand'
}

on_arch_a_change_that_would_break_a_service_is_not_made() {
    become_arch
    refused 'add this to /etc/pam.d/su' wmlrc enable su
    service odd 'auth [success=4 default=ignore] pam_rootok.so' 'auth include system-auth'
    refused 'would break odd' wmlrc enable sudo
}

tell_on_machine \
    fedora_admits_face_and_password_but_no_locked_account \
    so_does_its_profile_for_directories \
    so_does_arch \
    disable_undoes_enable_exactly \
    features_chosen_later_hold_for_a_face_and_outlive_disable \
    the_line_outlives_an_update_of_the_profile_and_enable_follows_it \
    after_another_profile_is_selected_enable_starts_from_that \
    no_edit_to_authselects_files_is_lost \
    a_stack_that_authselect_no_longer_owns_is_left_alone \
    on_arch_edits_around_the_line_survive \
    on_arch_a_change_that_would_break_a_service_is_not_made
