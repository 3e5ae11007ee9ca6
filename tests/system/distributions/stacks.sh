# shellcheck shell=bash
# PAM files in the shape of Fedora's and Arch's, to put in place of the machine's. To try the real
# ones, set WMLRC_STOCK to a folder with trees named fedora and arch; they are copied over these.

# service NAME LINE...: with an account and a session that always pass.
service() { printf '%s\n' "${@:2}" {account,session}' required pam_permit.so' >"/etc/pam.d/$1"; }

begin_distribution() {
    rm -rf /etc/pam.d/* /usr/lib/pam.d/* /usr/sbin/pam-auth-update /usr/share/pam-configs
    service other 'auth required pam_deny.so'
    service sudo 'auth include system-auth'
    service polkit-1 'auth include system-auth'
    service swaylock 'auth include login'
    mkdir /run/faillock
    echo nodelay >/etc/security/faillock.conf
}

add_stock_files() { [[ -z ${WMLRC_STOCK:-} ]] || cp -r --remove-destination "$WMLRC_STOCK/$1/." /; }

# fedora_profile NAME LINE...: the lines are those that check the password.
fedora_profile() {
    local folder=/usr/share/authselect/default/$1
    mkdir -p "$folder"
    echo "The profile $1." >"$folder/README"
    printf '%s\n' 'auth required pam_env.so' \
        'auth required pam_faillock.so preauth silent {include if "with-faillock"}' \
        'auth sufficient pam_fprintd.so {include if "with-fingerprint"}' \
        'auth required pam_u2f.so cue {include if "with-pam-u2f-2fa"}' "${@:2}" \
        'auth required pam_faillock.so authfail {include if "with-faillock"}' \
        'auth required pam_deny.so' 'account required pam_unix.so' >"$folder/system-auth"
    grep -v fprintd "$folder/system-auth" >"$folder/password-auth"
}

# become_fedora PROFILE [FEATURE...]
become_fedora() {
    local steer='auth [default=1 ignore=ignore success=ok]' unix='auth sufficient pam_unix.so nullok'
    begin_distribution
    install /run/source/tests/system/distributions/authselect /usr/bin
    mkdir -p /etc/authselect/custom
    fedora_profile local "$unix"
    fedora_profile sssd "$steer pam_usertype.so isregular" "$steer pam_localuser.so" "$unix" \
        "$steer pam_usertype.so isregular" 'auth sufficient pam_sss.so forward_pass'
    service login 'auth substack system-auth'
    service sshd 'auth substack password-auth'
    service gdm-password 'auth [success=done ignore=ignore default=bad] pam_sepermit.so' \
        'auth substack password-auth' '-auth optional pam_gnome_keyring.so'
    add_stock_files fedora
    authselect select "$@" --force --nobackup >/dev/null
}

become_arch() {
    begin_distribution
    service system-auth '# The shared stack.' 'auth required pam_faillock.so preauth' \
        '-auth [success=2 default=ignore] pam_systemd_home.so' \
        'auth [success=1 default=bad] pam_unix.so try_first_pass nullok' \
        'auth [default=die] pam_faillock.so authfail' 'auth optional pam_permit.so' \
        'auth required pam_env.so' 'auth required pam_faillock.so authsucc'
    service system-login 'auth required pam_shells.so' 'auth include system-auth'
    service login 'auth include system-login'
    service sshd 'auth include system-login'
    service gdm-password 'auth include system-login' '-auth optional pam_gnome_keyring.so'
    service su 'auth sufficient pam_rootok.so' 'auth required pam_unix.so'
    add_stock_files arch
}
