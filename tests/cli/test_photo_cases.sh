#!/bin/bash
# Photos as people have them, through the service and its sandboxed worker.
source tests/support/story.sh
source tests/support/service.sh

cases=$WMLRC_FACES/../cases

begin() {
    need_networks
    need_faces
    start_service
    film "$cases"/wall/*
}

the_worker_decodes_every_format() {
    begin
    exits 2 wmlrc add --from tests/data/cards
    for card in tests/data/cards/*; do says "$card: not used: no face"; done
}

a_half_length_photo_enrols_and_a_wall_leaves_the_photo_check_on() {
    begin
    exits 0 wmlrc add --from "$cases/half-length"
    says "3 samples"
    never_says "photo check is off"
    film "$cases"/dim/*
    exits 0 wmlrc test
    says "photo check"
}

a_photo_of_a_couple_is_refused() {
    begin
    for matcher in network pixels; do
        exits 2 wmlrc add --matcher $matcher --from "$cases/couple/00.jpg"
        says "two faces"
        no_model_is_stored
    done
}

a_profile_is_passed_over_and_not_taken_for_a_stranger() {
    begin
    exits 0 wmlrc add --from "$WMLRC_FACES"/../clips/p04/enrol
    says "010.jpg: not used"
}

tell a_profile_is_passed_over_and_not_taken_for_a_stranger \
    the_worker_decodes_every_format a_photo_of_a_couple_is_refused \
    a_half_length_photo_enrols_and_a_wall_leaves_the_photo_check_on
