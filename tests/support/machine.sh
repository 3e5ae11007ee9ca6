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

# fetch_pam_files FOLDER PACKAGE...: the packages are never installed, and only their PAM files are
# unpacked outside the namespaces. With $release, they come from that release of Debian.
fetch_pam_files() (
    mkdir -p "$1"
    cd "$1" || return
    exec {lock}>lock
    flock "$lock"
    [[ $(cat complete 2>/dev/null) != "${*:2}" ]] || return 0
    local options=() package
    if [[ ${release:-} ]]; then
        mkdir -p lists/partial
        echo "deb ${MIRROR:-http://deb.debian.org/debian} $release main" >sources.list
        options=(-o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
            -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o Dir::State::status=/dev/null)
        apt-get "${options[@]}" update -qq 2>/dev/null || return
    fi
    apt-get "${options[@]}" download -qq "${@:2}" 2>/dev/null || return
    for package in *.deb; do
        dpkg --fsys-tarfile "$package" | tar -x --wildcards '*/pam[.-]*/*' || return
    done
    echo "${*:2}" >complete
)

fetch_packages() {
    fetch_pam_files "$packages" libpam-runtime libpam-fprintd util-linux login sudo opendoas polkitd \
        gdm3 sddm lightdm swaylock i3lock xscreensaver openssh-server
}

enter_machine() {
    ((EUID == 0)) || skip "needs root, to mount overlays and to act as several users"
    local unshare=(unshare --mount --net --pid --fork --kill-child --mount-proc)
    "${unshare[@]}" true || skip "cannot make namespaces here"
    fetch_packages || skip "cannot download Debian's packages; try apt-get update"
    MACHINE_STORY=$1 MACHINE_LAYERS=$scratch timeout -s KILL 600 "${unshare[@]}" "$0"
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

    rm -rf /usr/lib/wmlrc /etc/wmlrc /var/lib/wmlrc
    use_pam_files "$packages"
    printf 'auth include login\n' >/etc/pam.d/hyprlock # not in Debian 12
    module=$(dirname /usr/lib/*/security/pam_unix.so)/pam_wmlrc.so
    install -m 644 "$WMLRC_PLAIN_MODULE" "$module"
    install -D -t /usr/lib/wmlrc "$WMLRC_BUILD"/{wmlrc,enrolld,wmlrc-worker,wmlrc-eval,libwmlrc-core.so,wmlrc-formats.so,tests/locker}
    find "$WMLRC_BUILD" -maxdepth 1 -name '*.weights' -exec install -m 644 -t /usr/lib/wmlrc {} +

    # What the stories need from outside may lie under /tmp or /home.
    mkdir /run/{source,packages,faces}
    mount --bind -o ro "$source_folder" /run/source
    mount --bind -o ro "$packages" /run/packages
    [[ ! -d $WMLRC_FACES/gt ]] || mount --bind -o ro "$WMLRC_FACES/gt" /run/faces
    [[ -d $WMLRC_FACES/gt && -f /usr/lib/wmlrc/recogniser.weights ]] && can_enrol=1 || can_enrol=
    mount -t tmpfs tmp /tmp
    mount -t tmpfs -o mode=755 home /home
    source_folder=/run/source
    cd /
    scratch=/tmp
    export PATH=/usr/lib/wmlrc:/usr/sbin:/usr/bin LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive
    unset SUDO_USER TMPDIR
    generate_common_stacks
    add_account alice 61001
    add_account bob 61002
}

# use_pam_files FOLDER: in place of the machine's. Then run generate_common_stacks.
use_pam_files() {
    rm -rf /etc/pam.d /usr/lib/pam.d /var/lib/pam/* /usr/share/pam-configs/*
    cp -r "$1/etc/pam.d" /etc
    cp -r "$1/usr/lib/pam.d" /usr/lib
    cp "$1"/usr/share/pam-configs/* /usr/share/pam-configs
    cp "$source_folder/conf/pam-config" /usr/share/pam-configs/wmlrc
}

generate_common_stacks() { pam-auth-update --force --package --enable unix --disable fprintd wmlrc; }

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
    echo 'camera = { device = "/run/camera"; }; timeout = 60; nod = false;' >/etc/wmlrc/wmlrc.conf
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

# The real sudo, for alice.
install_sudo() {
    dpkg -x /run/packages/sudo_*.deb /tmp/sudo
    cp -a /tmp/sudo/usr/{bin,libexec} /usr
    printf '%s\n' 'Defaults !fqdn, !lecture, timestamp_timeout=0' 'alice ALL=(ALL) ALL' >/etc/sudoers
    echo "127.0.0.1 localhost $HOSTNAME" >/etc/hosts
}

attempts_are() {
    local count
    count=$(grep -c ' attempt outcome=' /run/log) || true
    ((count == $1)) || fail "$count attempts, not $1: $(</run/log)"
}

faillock_count() { faillock --user alice | grep -c ' V$' || true; }

# The files that `enable` and `disable` may touch, with their modes and the targets of links.
fingerprint() {
    local files=(/etc/pam.d /usr/lib/pam.d /var/lib/pam /etc/authselect /etc/wmlrc/services)
    find "${files[@]}" ! -name seen -printf '%p %m %l\n' -type f -exec md5sum {} + 2>/dev/null | sort
}
remember() { remembered=$(fingerprint); }
nothing_changed() { diff <(echo "$remembered") <(fingerprint) || fail "files changed"; }

# refused TEXT COMMAND...: COMMAND fails, says TEXT, and changes nothing.
refused() {
    remember
    exits 2 "${@:2}"
    says "$1"
    nothing_changed
}

# pam_findings GRADE...: $said becomes doctor's findings about PAM with those grades, one a line.
pam_findings() {
    said=$(wmlrc doctor --json) || (($? == 1))
    said=$(jq -r --arg grades "$*" '.findings[] | select(.area == "pam" and (.grade | inside($grades))) |
        "\(.message) -> \(.fix)"' <<<"$said")
}

doctor_finds_pam_sound() {
    pam_findings skipped warning problem
    [[ -z $said ]] || fail "doctor says: $said"
}
