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

# camera_shows PERSON [SETTING...]
camera_shows() {
    printf '%s\n' "camera = { device = \"/srv/faces/$1\"; };" "${@:2}" >/etc/wmlrc/wmlrc.conf
}

as_alice() { runuser -u alice -- "$@"; }

# alice_sudo COMMAND...: by password, as before there is any face login.
alice_sudo() { as_alice sudo -kS "$@" <<<"$password"; }

password_works() {
    exits 0 alice_sudo id
    says 'uid=0(root)'
}

pam_is_as_it_was() { diff -r /srv/pam.d /etc/pam.d; }
