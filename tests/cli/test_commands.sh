#!/bin/bash
# wmlrc list, remove, test, identify, off and on; and the live view.
source tests/support/story.sh
source tests/support/service.sh

gt=$WMLRC_FACES/gt
label='Zoë "at night"\n'

begin() {
    need_networks
    need_faces
    start_service
    film "$gt"/s01/{06..10}.jpg
    exits 0 wmlrc add daemon --label "$label" --from "$gt"/s01/{01..05}.jpg
}

json() { jq -e "$@" <<<"$said" >/dev/null || fail "not so: ${*: -1} in $said"; }

list_shows_labels_as_they_were_given() {
    begin
    exits 0 wmlrc list
    says "$label"
    says "network, 5 samples, camera folder"
    exits 0 wmlrc list --json
    # shellcheck disable=SC2016 # jq's variable
    json --arg given "$label" '.users[0] | .user == "daemon" and .looks[0].label == $given'
    exits 0 wmlrc list bin
    says "bin has no looks"
}

remove_asks_first_and_takes_only_what_was_named() {
    begin
    exits 0 wmlrc add daemon --label second
    exits 1 wmlrc remove daemon
    exits 2 wmlrc remove daemon "" --yes
    exits 2 wmlrc remove daemon third --yes
    exits 0 wmlrc remove daemon "$label" <<<y
    exits 0 wmlrc test daemon
    says "(second)"
    exits 0 wmlrc remove daemon --yes
    no_model_is_stored
    exits 2 wmlrc test daemon
    says "not enrolled"
}

a_damaged_model_is_never_overwritten_but_can_be_removed() {
    begin
    truncate -s 1000 "$scratch"/models/*.model
    exits 2 wmlrc list
    says damaged
    exits 2 wmlrc add daemon
    says "wmlrc remove"
    exits 0 wmlrc remove daemon --yes
    exits 0 wmlrc add daemon
}

test_explains_and_its_status_tells() {
    begin
    exits 0 wmlrc test daemon
    says "Frame 3: bare, score 0."
    says "daemon: recognised"
    exits 0 wmlrc test daemon --json
    json '.recognised and (.frames | length == 3 and all(.score > .threshold)) and .seconds.total > 0'
    film "$gt"/s03/{06..08}.jpg
    exits 1 wmlrc test daemon --json
    json '.outcome == "not-recognised"'
    rm -r "$scratch/camera"
    exits 2 wmlrc test daemon --json
    json '.outcome == "no-camera"'
}

off_pauses_without_losing_looks() {
    begin
    exits 0 wmlrc off daemon
    exits 2 wmlrc test daemon
    says paused
    exits 0 wmlrc off
    exits 0 wmlrc on daemon
    says "still off for everyone"
    exits 2 wmlrc test daemon
    exits 0 wmlrc on
    exits 0 wmlrc test daemon
}

identify_names_a_user_or_nobody() {
    begin
    exits 0 wmlrc add bin --from "$gt"/s03/{01..05}.jpg
    exits 0 wmlrc identify "$gt/s03/09.jpg"
    [[ $said == bin ]] || fail "$said"
    exits 0 wmlrc identify
    [[ $said == daemon ]] || fail "$said"
    exits 1 wmlrc identify "$gt/s04/09.jpg"
    says nobody
    exits 2 wmlrc identify "$scratch/wmlrc.conf"
    says "wmlrc.conf: not a"
}

in_terminal() {
    TERM=xterm script -qec "stty cols $1 rows 24; $WMLRC_BUILD/wmlrc -c $scratch/wmlrc.conf $2" /dev/null
}

a_terminal_gets_a_live_view() {
    begin
    unset NO_COLOR
    exits 0 in_terminal 80 "test daemon"
    says "▀"
    says "Module weights"
    exits 0 in_terminal 80 "add daemon" <<<n
    says "Put your mask on"
    says "▀"
    says "Sample 1 of 10"
    NO_COLOR=1 exits 0 in_terminal 80 "test daemon"
    says "░"
    never_says "8;5;"
    never_says "8;2;"
    exits 0 in_terminal 60 "test daemon"
    never_says $'\033'
}

without_a_service_the_commands_say_so() {
    configure
    exits 2 wmlrc list
    says "is enrolld running?"
}

into_a_full_disk() { "$@" >/dev/full; }

output_that_was_lost_is_no_success() {
    configure
    exits 2 into_a_full_disk wmlrc status --json
    says "cannot write the output"
}

a_second_service_does_not_take_the_socket() {
    start_service
    exits 1 "$WMLRC_BUILD/enrolld" --config "$scratch/wmlrc.conf"
    says "another enrolld"
    exits 0 wmlrc list
}

tell list_shows_labels_as_they_were_given remove_asks_first_and_takes_only_what_was_named \
    a_damaged_model_is_never_overwritten_but_can_be_removed test_explains_and_its_status_tells \
    off_pauses_without_losing_looks identify_names_a_user_or_nobody a_terminal_gets_a_live_view \
    without_a_service_the_commands_say_so output_that_was_lost_is_no_success \
    a_second_service_does_not_take_the_socket
