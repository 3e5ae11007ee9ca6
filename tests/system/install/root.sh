# shellcheck shell=bash
# Clean Debian roots, for the checks in this folder. Each starts with `begin FACES NETWORKS`.

suite=${SUITE:-bookworm}

step() { printf '== %s (at %d s)\n' "$*" "$SECONDS"; }

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { tail -n 60 <<<"$output" >&2 && false; }
}

# Whatever COMMAND mounts or starts ends with it.
apart() { unshare --mount --pid --fork --kill-child "$@"; }

# inside ROOT COMMAND...
inside() {
    local root=$1 proxies
    shift
    mapfile -t proxies < <(env | grep -iE '^(https?|no)_proxy=')
    apart --root="$root" --mount-proc env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin \
        HOME=/root LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive "${proxies[@]}" "$@" </dev/null
}

# Becomes root, and sets $work to a folder in memory that only this script sees.
begin() {
    ((EUID == 0)) ||
        exec sudo --preserve-env=SUITE,MIRROR,http_proxy,https_proxy,no_proxy "$0" "$@"
    [[ ${OWN_MOUNTS:-} ]] || OWN_MOUNTS=yes exec unshare --mount "$0" "$@"
    faces=$1 networks=$2
    umask 022
    work=$(mktemp -d)
    trap 'umount --lazy "$work"; rmdir "$work"' EXIT
    mount -t tmpfs -o size=8G,mode=700 roots "$work"
}

# shellcheck disable=SC2016 # apt expands it
host_mirror() {
    apt-get indextargets --no-release-info --format '$(REPO_URI)' \
        "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | sed -n 1p
}

# A minimal system with sudo, filled as below.
make_root() {
    local root=$1 mirror=${MIRROR:-$(host_mirror)}
    [[ $mirror ]] || { echo "apt here has no mirror of Debian: set MIRROR=URL" >&2 && false; }
    quietly apart --mount-proc debootstrap --variant=minbase --include=sudo "$suite" "$root" "$mirror"
    cp /etc/hosts "$root/etc"
    {
        apt-config dump Acquire | sed -n '/::Proxy/Ip'
        echo 'Acquire::Retries "5"; Acquire::Languages "none";'
    } >"$root/etc/apt/apt.conf"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
    # The root shares this machine's network, so its packages must start no servers.
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
    chmod +x "$root/usr/sbin/policy-rc.d"
    fill_root "$root"
}

# /srv gets the last commit, some faces and the networks' sources.
fill_root() {
    local root=$1
    git clone --quiet --no-hardlinks . "$root/srv/wmlrc"
    mkdir "$root/srv/faces"
    cp -rL --no-preserve=mode "$faces"/gt/s0[13] "$root/srv/faces"
    [[ -z $networks ]] || cp -rL --no-preserve=mode "$networks" "$root/srv/networks"
}

# An ordinary user who may sudo, with a checkout.
add_builder() {
    inside "$1" useradd --create-home builder
    echo 'builder ALL=(ALL) NOPASSWD: ALL' >"$1/etc/sudoers.d/builder"
    inside "$1" runuser -u builder -- cp -r /srv/wmlrc /home/builder
}

# as_builder ROOT COMMAND...: as that user, in that checkout.
as_builder() {
    inside "$1" runuser -u builder -- env -C /home/builder/wmlrc \
        NETWORKS="${networks:+/srv/networks}" "${@:2}"
}

# add_face_sets ROOT: all of them, and the folders beside them, under /srv/data.
add_face_sets() {
    mkdir "$1/srv/data"
    local folder
    for folder in "$faces" "$faces"/../{clips,cases}; do
        [[ ! -d $folder ]] || cp -rL --no-preserve=mode "$folder" "$1/srv/data"
    done
    [[ -d $1/srv/data/faces ]] || mv "$1/srv/data/${faces##*/}" "$1/srv/data/faces"
}

# Replaces the checkout with the release tarball, and builds that and the packages. These are left
# in /srv/packages. With the networks at hand, nothing but apt may reach the network.
build_in_root() {
    local root=$1 offline=()
    [[ -z $networks ]] || offline=(sudo -E unshare --net runuser -u builder --)
    add_builder "$root"
    step "the release tarball"
    quietly as_builder "$root" ./bootstrap --install-only all deb
    quietly as_builder "$root" sh -ec 'make dist; mv build/*.tar.gz ..; cd ..; rm -rf wmlrc
        tar -xf wmlrc-*.tar.gz; mv wmlrc-*/ wmlrc'
    quietly as_builder "$root" "${offline[@]}" ./bootstrap all WERROR=1
    step "./bootstrap deb"
    quietly as_builder "$root" "${offline[@]}" ./bootstrap deb
    mv "$root/home/builder/wmlrc/build/deb" "$root/srv/packages"
}
