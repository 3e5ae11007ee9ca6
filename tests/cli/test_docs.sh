#!/bin/bash
# The commands and settings in the administrator's pages work as they are written.
source tests/support/machine.sh

pages=(/run/source/docs/{screen-locks,fedora-arch,troubleshooting,from-howdy}.md)

# Each starts from an enrolled alice, who has just run sudo.
the_commands_in_the_docs_run() {
    enrol_alice
    cp /run/faces/"$alice_face"/* /run/camera
    exits 0 wmlrc add alice --label glasses
    cp -a /var/lib/wmlrc /tmp/models
    documented_stack Hands-free >/etc/pam.d/kde-fingerprint
    local words count=0
    while read -ra words; do
        cp -a /tmp/models/. /var/lib/wmlrc
        SUDO_USER=alice exits 0 "${words[@]}" <<<y
        ((++count))
    done < <(grep -ohP '(^|\x60)(sudo )?\Kwmlrc [^\x60#]*' "${pages[@]}" |
        grep -vx -e 'wmlrc enable' | sed 's/ *$//' | sort -u)
    ((count >= 20))
}

the_settings_in_the_docs_are_accepted() {
    local text count=0
    while read -r text; do
        echo "$text" >/tmp/wmlrc.conf
        said=$(wmlrc --config /tmp/wmlrc.conf doctor) || true
        says "ok       settings"
        ((++count))
    done < <(grep -ohP '\x60\K[a-z]+ = [^\x60]*;' "${pages[@]}"
        sed -n '/^\.EX/,/^\.EE/{/^\./!p}' /run/source/man/wmlrc.conf.5 | tr '\n' ' '
        echo)
    ((count >= 7))
}

tell_on_machine the_commands_in_the_docs_run the_settings_in_the_docs_are_accepted
