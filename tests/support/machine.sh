# shellcheck shell=bash
# For stories that change PAM files and accounts: source this, and end with `tell_on_machine NAME...`.
# Each runs as root in namespaces of its own, where /etc, /usr and /var are overlays and /run, /tmp
# and /home are empty. There wmlrc is installed, with the PAM files of Debian's packages and the
# accounts alice and bob. Nothing outlives the story.

# shellcheck source=tests/support/story.sh
source "$(dirname "${BASH_SOURCE[0]}")/story.sh"

source_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
packages=$WMLRC_BUILD/tests/debian
password='correct horse'
# shellcheck disable=SC2034 # for the stories
stack=/etc/pam.d/common-auth

# The packages are never installed, and only their PAM files are unpacked outside the namespaces.
fetch_packages() (
    mkdir -p "$packages"
    cd "$packages" || return
    exec {lock}>lock
    flock "$lock"
    [[ ! -e complete ]] || return 0
    apt-get download -qq libpam-runtime libpam-fprintd util-linux login sudo opendoas polkitd gdm3 \
        sddm lightdm swaylock i3lock xscreensaver openssh-server 2>/dev/null || return
    for package in *.deb; do
        dpkg --fsys-tarfile "$package" | tar -x --wildcards '*/pam[.-]*/*' || return
    done
    touch complete
)

enter_machine() {
    ((EUID == 0)) || skip "needs root, to mount overlays and to act as several users"
    local unshare=(unshare --mount --net --pid --fork --kill-child --mount-proc)
    "${unshare[@]}" true || skip "cannot make namespaces here"
    fetch_packages || skip "cannot download Debian's packages; try apt-get update"
    MACHINE_STORY=$1 MACHINE_LAYERS=$scratch timeout -s KILL 120 "${unshare[@]}" "$0"
}

build_machine() {
    local folder layers=$MACHINE_LAYERS
    [[ $$ == 1 ]] || fail "not inside the namespaces"
    mount -t tmpfs layers "$layers"
    for folder in etc usr var; do
        mkdir "$layers/$folder" "$layers/$folder.work"
        mount -t overlay overlay "/$folder" \
            -o "lowerdir=/$folder,upperdir=$layers/$folder,workdir=$layers/$folder.work" ||
            skip "cannot mount overlays here"
    done
    mount -t tmpfs -o mode=755 run /run

    rm -rf /etc/pam.d /usr/lib/pam.d /var/lib/pam/* /usr/share/pam-configs/* /usr/lib/wmlrc \
        /etc/wmlrc /var/lib/wmlrc
    cp -r "$packages/etc/pam.d" /etc
    cp -r "$packages/usr/lib/pam.d" /usr/lib
    cp "$packages"/usr/share/pam-configs/* /usr/share/pam-configs
    printf 'auth include login\n' >/etc/pam.d/hyprlock # not in Debian 12
    cp "$source_folder/conf/pam-config" /usr/share/pam-configs/wmlrc
    module=$(dirname /usr/lib/*/security/pam_unix.so)/pam_wmlrc.so
    install -m 644 "$WMLRC_PLAIN_MODULE" "$module"
    install -D -t /usr/lib/wmlrc "$WMLRC_BUILD"/{wmlrc,enrolld,wmlrc-worker,wmlrc-eval,libwmlrc-core.so,tests/locker}
    find "$WMLRC_BUILD" -maxdepth 1 -name '*.weights' -exec install -m 644 -t /usr/lib/wmlrc {} +

    # What the stories need from outside may lie under /tmp or /home.
    mkdir /run/{source,packages,faces}
    mount --bind -o ro "$source_folder" /run/source
    mount --bind -o ro "$packages" /run/packages
    [[ ! -d $WMLRC_FACES/gt ]] || mount --bind -o ro "$WMLRC_FACES/gt" /run/faces
    [[ -d $WMLRC_FACES/gt && -f /usr/lib/wmlrc/recogniser.weights ]] && can_enrol=1 || can_enrol=
    mount -t tmpfs tmp /tmp
    mount -t tmpfs -o mode=755 home /home
    cd /
    scratch=/tmp
    export PATH=/usr/lib/wmlrc:/usr/sbin:/usr/bin LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive
    unset SUDO_USER TMPDIR
    pam-auth-update --force --package --enable unix --disable fprintd wmlrc
    add_account alice 61001
    add_account bob 61002
}

add_account() {
    sed -i "/^$1:/d" /etc/passwd /etc/shadow
    echo "$1:x:$2:100::/home/$1:/bin/sh" >>/etc/passwd
    echo "$1:*:20000:0:99999:7:::" >>/etc/shadow
    install -d -o "$2" "/home/$1"
    chpasswd -c SHA256 <<<"$1:$password"
}

tell_on_machine() {
    if [[ -n ${MACHINE_STORY:-} ]]; then
        set -e
        umask 022
        build_machine
        "$MACHINE_STORY"
        exit
    fi
    local name
    for name in "$@"; do eval "$name() { enter_machine $name; }"; done
    tell "$@"
}

as() { setpriv --reuid "$1" --regid 100 --clear-groups "${@:2}"; }

# eventually COMMAND...: waits until COMMAND succeeds.
eventually() {
    local try
    for ((try = 0; try < 600; try++)); do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.05
    done
    fail "'$*' never succeeded"
}

# unlock_with SERVICE TEXT...: alice types each text into a locker, until one lets her in.
unlock_with() { printf '%s\n' "${@:2}" | as alice locker "$1"; }

# The camera is a folder, and the service's log is /run/log.
start_service() {
    mkdir -p /etc/wmlrc /run/camera
    echo 'camera = { device = "/run/camera"; }; timeout = 60;' >/etc/wmlrc/wmlrc.conf
    enrolld 2>/run/log &
    eventually test -S /run/wmlrc/socket
}

# in_front_of_camera PERSON: photos from another day than those enrolled.
in_front_of_camera() {
    rm -f /run/camera/*
    cp /run/faces/"$1"/{09,10,11,12,13,14,15}.jpg /run/camera
}
alice_face=s01
# shellcheck disable=SC2034 # for the stories
stranger_face=s03

enrol_alice() {
    [[ $can_enrol ]] || skip "needs faces and networks: set FACES=DIR and NETWORKS=DIR"
    start_service
    exits 0 wmlrc add alice --from /run/faces/"$alice_face"/0[1-8].jpg
    in_front_of_camera "$alice_face"
}

# documented_stack HEADING: the PAM lines under that heading of the docs.
documented_stack() {
    awk -v heading="## $1" '/^#/ { on = $0 == heading } on && /^-?auth /' /run/source/docs/*.md
}
