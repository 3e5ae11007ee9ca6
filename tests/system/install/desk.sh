# shellcheck shell=bash
# What the stories inside a throwaway root share. alice is s01 of the faces, and s03 is a stranger.

# shellcheck source=tests/support/story.sh
source /srv/wmlrc/tests/support/story.sh

password='correct horse'

# The first build got the networks, so no later one may need to download them.
export NETWORKS_URL=file:///nowhere

add_alice() {
    useradd --create-home --shell /bin/bash --groups sudo alice
    chpasswd <<<"alice:$password"
}

apt_get() { apt-get -qq -y --no-install-recommends "$@"; }

# For a root in which no systemd runs.
prepare_desk() {
    mount -t tmpfs -o mode=755 run /run
    add_alice
    apt_get update
    cp -a /etc/pam.d /srv
}

# The service outlives the story, and ends with the root's namespace.
start_service() {
    rm -f /run/wmlrc/socket
    enrolld >/var/log/enrolld 2>&1 &
    echo $! >/run/enrolld.pid
    timeout 60 sh -c 'until [ -S /run/wmlrc/socket ]; do sleep 0.1; done'
}

stop_service() { kill "$(</run/enrolld.pid)" && wait; }

# camera_shows PERSON [SETTING...]: still photos, which cannot nod.
camera_shows() {
    printf '%s\n' "camera = { device = \"/srv/faces/$1\"; };" 'nod = false;' "${@:2}" \
        >/etc/wmlrc/wmlrc.conf
}

as_alice() { runuser -u alice -- "$@"; }

# alice_sudo COMMAND...: by password, as before there is any face login.
alice_sudo() { as_alice sudo -kS "$@" <<<"$password"; }

password_works() {
    exits 0 alice_sudo id
    says 'uid=0(root)'
}

pam_is_as_it_was() { diff -r /srv/pam.d /etc/pam.d; }

only_root_can_change() {
    exits 0 find "$1" ! -user root -o -perm /022
    [[ -z $said ]] || fail "others can change: $said"
}

# removal_is_refused COMMAND: while a stack would refuse the password without the module.
removal_is_refused() {
    printf '%s\n' 'auth [success=done authinfo_unavail=ignore] pam_wmlrc.so' \
        '@include common-auth' >/etc/pam.d/by-hand
    said=$("$1" 2>&1) && fail "removed: $said"
    says /etc/pam.d/by-hand
    rm /etc/pam.d/by-hand
    exits 0 wmlrc --version
}
