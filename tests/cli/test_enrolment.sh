#!/bin/bash
# wmlrc add, from photos and from the camera.
source tests/support/story.sh
source tests/support/service.sh

gt=$WMLRC_FACES/gt

begin() {
    need_networks
    need_faces
    start_service
    mkdir "$scratch/photos"
    film "$gt"/s01/{06..10}.jpg
}

a_camera_gives_ten_samples() {
    begin
    film "$gt"/s01/*.jpg
    exits 0 wmlrc add
    says "Enrolling $(id -un)."
    says "Sample 10 of 10"
    says "Added the look 'look-1' for $(id -un): 10 samples"
    never_says $'\033'
    exits 0 wmlrc test
}

someone_who_holds_still_is_asked_to_turn() {
    begin
    film "$gt"/s01/{01,01,01,01}.jpg
    exits 0 wmlrc add
    says "Turn your head a little"
}

a_folder_as_people_have_it_enrols() {
    begin
    cd "$scratch/photos"
    convert "$gt/s01/01.jpg" -interlace plane "IMG 1.JPG"
    convert "$gt/s01/02.jpg" -colors 256 png8:two.PNG
    convert "$gt/s01/03.jpg" -alpha on -depth 16 png64:three.png
    convert "$gt/s01/04.jpg" four.ppm
    convert "$gt/s01/05.jpg" -rotate 90 five.jpeg
    echo stray | tee Thumbs.db notes.txt .hidden.jpg >/dev/null
    mkdir older.jpg
    exits 0 wmlrc add --from . "$(id -un)"
    says "5 samples"
    says "notes.txt: passed over"
    exits 0 wmlrc test
}

of_many_photos_ten_are_kept() {
    begin
    exits 0 wmlrc add --from "$gt/s01"
    says "from 15 photos"
    says "10 samples"
    for i in {1..101}; do ln -s "$gt/s01/01.jpg" "$scratch/photos/$i.jpg"; done
    exits 2 wmlrc add --from "$scratch/photos"
    says "more than 100 photos"
}

each_bad_photo_is_named_with_the_reason() {
    begin
    cd "$scratch/photos"
    convert "$gt/s01/01.jpg" -blur 0x6 blurred.jpg
    convert "$gt/s01/02.jpg" -evaluate multiply 0.12 dark.jpg
    convert "$gt/s01/03.jpg" -resize 25% tiny.png
    "$WMLRC_BUILD/tools/paint" mask "$gt/s01/04.jpg" masked.png
    convert -size 640x480 xc:grey wall.jpg
    echo "not a picture" >text.jpg
    exits 2 wmlrc add --from ./*
    says "blurred.jpg: not used: blurred"
    says "dark.jpg: not used: too dark"
    says "tiny.png: not used: the face is too small"
    says "masked.png: not used: the face is covered"
    says "wall.jpg: not used: no face"
    says "text.jpg: not used: not a"
    says "nothing was stored"
    no_model_is_stored
    exits 0 wmlrc add --from ./* "$gt"/s01/{01..03}.jpg
    says "3 samples"
}

two_people_are_refused_in_any_proportion() {
    begin
    exits 2 wmlrc add --from "$gt"/s01/{01..09}.jpg "$gt/s03/01.jpg"
    says "s03/01.jpg: not the same person as the rest"
    never_says "s01/01.jpg"
    exits 2 wmlrc add --from "$gt"/s0{1,3}/{01..05}.jpg
    says "more than one person"
    film "$gt"/s0{1,3}/{01..05}.jpg
    exits 2 wmlrc add
    says "is not the same person as the rest"
    no_model_is_stored
}

a_pixel_look_logs_in_beside_a_network_one() {
    begin
    local orl=$WMLRC_FACES/orl
    film "$orl"/s22/{6..10}.pgm
    exits 2 wmlrc add --matcher pixels --from "$orl"/s22/{1..4}.pgm "$orl/s6/1.pgm"
    says "s6/1.pgm: not the same person"
    exits 0 wmlrc add --matcher pixels --from "$orl"/s16/{1..5}.pgm
    exits 0 wmlrc add --from "$gt"/s01/{01..05}.jpg
    exits 1 wmlrc test
    exits 0 wmlrc add --matcher pixels --label pixels --from "$orl"/s22/{1..5}.pgm
    exits 0 wmlrc test
    says "(pixels)"
    film "$gt"/s01/{06..08}.jpg
    exits 0 wmlrc test
}

a_look_alike_is_refused_unless_forced() {
    begin
    exits 0 wmlrc add daemon --from "$gt"/s01/{01..05}.jpg
    never_says warning
    exits 2 wmlrc add bin --from "$gt"/s01/{06..10}.jpg
    says "also matches daemon"
    exits 2 wmlrc test bin
    exits 0 wmlrc add bin --force --from "$gt"/s01/{06..10}.jpg
    says "also matches daemon"
    exits 0 wmlrc add bin --from "$gt"/s03/{01..05}.jpg
    says "does not match bin's other looks"
}

looks_are_scored_apart_up_to_a_limit() {
    begin
    exits 0 wmlrc add --label other --from "$gt"/s03/{01..03}.jpg
    exits 1 wmlrc test
    for _ in {1..9}; do wmlrc add --from "$gt"/s01/{01..03}.jpg >/dev/null 2>&1 || break; done
    exits 2 wmlrc add --from "$gt"/s01/{01..03}.jpg
    says "which is the most"
    exits 0 wmlrc test
    exits 0 wmlrc add --label other --from "$gt"/s01/{01..03}.jpg
    says "Replaced the look 'other'"
}

masked_samples_join_the_look_of_their_own_person() {
    begin
    cd "$scratch/photos"
    for i in 04 05 06; do "$WMLRC_BUILD/tools/paint" mask "$gt/s01/$i.jpg" "own-$i.png"; done
    "$WMLRC_BUILD/tools/paint" mask "$gt/s03/04.jpg" other.png
    exits 0 wmlrc add --from "$gt/s01/01.jpg"
    says "1 sample,"
    exits 2 wmlrc add --mask --from other.png "$gt/s01/02.jpg"
    says "other.png: not used: not the person of the look"
    says "02.jpg: not used: the face wears no mask"
    exits 0 wmlrc add --mask --from own-04.png
    says "now has 1 masked sample"
    film "$gt/s01/07.jpg" own-0[56].png
    exits 0 wmlrc add --mask
    says "Put your mask on"
    exits 0 wmlrc list
    says "1 sample and 3 masked"
    film own-*
    exits 0 wmlrc test
    film other.png other.png other.png
    exits 1 wmlrc test
}

enrolment_from_a_camera_ends_with_a_practice_nod() {
    begin
    [[ -d $WMLRC_FACES/../clips ]] || skip "no clips beside the faces"
    sed -i 's/nod = false;//' "$scratch/wmlrc.conf"
    film "$gt"/s01/{01,01,01,01,01,01}.jpg
    exits 0 wmlrc add
    says "Now nod"
    says "no nod was seen"
    film "$WMLRC_FACES"/../clips/p05/live-1/*
    exits 0 wmlrc add daemon
    says "the nod was seen"
}

a_pixel_look_is_called_weak_and_strict_security_leaves_it_out() {
    begin
    film "$WMLRC_FACES"/orl/s22/{6..10}.pgm
    exits 0 wmlrc add --matcher pixels --from "$WMLRC_FACES"/orl/s22/{1..5}.pgm
    says "much weaker"
    exits 0 wmlrc test
    said=$(wmlrc doctor) || true
    says "is of the much weaker pixel matcher"
    echo 'security = "strict";' >>"$scratch/wmlrc.conf"
    exits 2 wmlrc test
    says "strict security does not use"
    exits 1 wmlrc identify
}

a_mistake_is_named_and_stores_nothing() {
    begin
    exits 2 wmlrc add "../no one"
    says "there is no account named '../no one'"
    exits 2 wmlrc add --from "$scratch/absent.jpg"
    says "absent.jpg: No such file"
    exits 2 wmlrc add --from "$scratch/photos"
    says "holds no JPEG"
    mkfifo "$scratch/pipe.jpg"
    exits 2 wmlrc add --from "$scratch/pipe.jpg"
    says "not a regular file"
    exits 2 wmlrc add --mask --from "$gt/s01/01.jpg"
    says "enrol the bare face first"
    exits 2 wmlrc add --camera "$scratch/absent"
    says "no camera"
    exits 2 wmlrc add --label $'a\033[2J'
    says "no control characters"
    exits 2 wmlrc add --label "$(printf 'x%.0s' {1..64})"
    says "1 to 63 bytes"
    exits 2 wmlrc add --matcher best
    cp -r "$gt/s03" "$scratch/daemon"
    cd "$scratch"
    exits 2 wmlrc add --from daemon/ daemon
    says "both a file and an account"
    no_model_is_stored
}

under_sudo_the_person_meant_is_the_one_who_ran_it() {
    ((EUID == 0)) || skip "this needs root"
    begin
    SUDO_USER=daemon exits 0 wmlrc add
    says "Enrolling daemon"
    exits 0 wmlrc test daemon
}

tell a_camera_gives_ten_samples someone_who_holds_still_is_asked_to_turn \
    a_folder_as_people_have_it_enrols of_many_photos_ten_are_kept \
    each_bad_photo_is_named_with_the_reason two_people_are_refused_in_any_proportion \
    a_look_alike_is_refused_unless_forced looks_are_scored_apart_up_to_a_limit \
    a_pixel_look_logs_in_beside_a_network_one masked_samples_join_the_look_of_their_own_person \
    enrolment_from_a_camera_ends_with_a_practice_nod \
    a_pixel_look_is_called_weak_and_strict_security_leaves_it_out \
    a_mistake_is_named_and_stores_nothing under_sudo_the_person_meant_is_the_one_who_ran_it
