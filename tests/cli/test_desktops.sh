#!/bin/bash
# `wmlrc enable` and `doctor` on the PAM files of every desktop in Debian 12 and 13.
source tests/support/machine.sh

in_both=(libpam-runtime libpam-{cap,fprintd,gnome-keyring,sss} systemd systemd-homed util-linux login
    passwd sudo polkitd cron cups-daemon openssh-server xrdp tigervnc-common gdm3 sddm lightdm greetd
    lxdm slim xdm {cinnamon,gnome,mate}-screensaver gnome-flashback xscreensaver swaylock i3lock
    suckless-tools)
known=(sudo su login polkit gdm sddm lightdm greetd lxdm kde cinnamon mate gnome-screensaver
    gnome-flashback swaylock i3lock xscreensaver xsecurelock)

if [[ -z ${MACHINE_STORY:-} ]]; then
    release=bookworm fetch_pam_files "$packages/12" "${in_both[@]}" ukui-screensaver
    release=trixie fetch_pam_files "$packages/13" "${in_both[@]}" xfce4-screensaver gtklock \
        libkscreenlocker6 weston
fi

use_debian() {
    [[ -e /run/packages/$1/complete ]] || skip "cannot download the packages of Debian $1"
    rm -f /etc/wmlrc/services
    use_pam_files "/run/packages/$1"
    mkdir -p /tmp/profiles
    mv /usr/share/pam-configs/{capability,sss,systemd-homed} /tmp/profiles
    generate_common_stacks
}

doctor_raises_no_alarm_on_stock_files() {
    local version
    for version in 12 13; do
        use_debian $version
        exits 0 wmlrc enable sudo
        doctor_finds_pam_sound
        exits 0 wmlrc enable "${known[@]}"
        doctor_finds_pam_sound
        mv /tmp/profiles/* /usr/share/pam-configs
        pam-auth-update --package --enable fprintd capability sss systemd-homed
        grep -q pam_sss $stack
        doctor_finds_pam_sound
    done
}

each_locker_and_greeter_takes_face_and_password_without_force() {
    enrol_alice
    use_debian 13
    exits 0 wmlrc enable cinnamon xfce mate gtklock greetd
    local service
    for service in {cinnamon,xfce4,mate}-screensaver gtklock greetd; do
        exits 0 unlock_with "$service" wrong ''
        exits 0 unlock_with "$service" "$password"
    done
    attempts_are 5
    refused "are remote" wmlrc enable --force weston-remote-access
}

doctor_says_what_it_cannot_know() {
    exits 0 wmlrc enable swaylock
    printf '%s\n' 'auth [success=done auth_err=die conv_err=die default=ignore] pam_wmlrc.so listed' \
        'auth required pam_mystery.so' >/etc/pam.d/odd
    pam_findings warning problem
    [[ -z $said ]] || fail "a false alarm: $said"
    pam_findings skipped
    says 'cannot know what pam_mystery.so does, at /etc/pam.d/odd:2, and so whether the stack of odd'
    refused 'cannot know what pam_mystery.so does' wmlrc enable --force odd
    exits 0 wmlrc disable --all
    exits 0 wmlrc enable swaylock

    printf '%s\n' 'auth optional pam_mystery.so' '@include common-auth' >/etc/pam.d/odd
    pam_findings skipped
    says 'cannot know what pam_mystery.so does, at /etc/pam.d/odd:1, and has judged it'
}

an_unknown_module_does_not_hide_a_certain_fault() {
    exits 0 wmlrc enable swaylock
    printf '%s\n' 'auth sufficient pam_permit.so' 'auth required pam_mystery.so' \
        '@include common-auth' >/etc/pam.d/odd
    pam_findings problem
    says 'for odd, anyone gets in'
    rm /etc/pam.d/odd
    sed -i '/pam_wmlrc/s/success=2/success=done/' $stack
    printf '%s\n' '@include common-auth' 'auth required pam_mystery.so' >/etc/pam.d/swaylock
    pam_findings problem
    says 'a face skips pam_mystery.so'
}

tell_on_machine \
    doctor_raises_no_alarm_on_stock_files \
    each_locker_and_greeter_takes_face_and_password_without_force \
    doctor_says_what_it_cannot_know \
    an_unknown_module_does_not_hide_a_certain_fault
