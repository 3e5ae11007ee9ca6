#!/bin/bash
# wmlrc eval verify.
source tests/support/story.sh

# Two people with three photos each to enrol; to probe, one of each, a stranger and a black frame.
begin() {
    need_faces
    need_networks
    cd "$scratch" || exit
    ln -s "$WMLRC_FACES/gt" gt
    printf 'ann\tgt/s01/0%d.jpg\n' 1 2 3 >enrol.tsv
    printf 'bob\tgt/s03/0%d.jpg\n' 1 2 3 >>enrol.tsv
    { printf 'P5 64 64 255\n'; head -c 4096 /dev/zero; } >black.pgm
    printf '%s\t%s\n' ann gt/s01/07.jpg bob gt/s03/07.jpg eve gt/s04/07.jpg ann black.pgm >probe.tsv
    : >wmlrc.conf
}

verify() { "$WMLRC_BUILD/wmlrc" --config wmlrc.conf eval verify "$@"; }
verify_lists() { verify --enrol enrol.tsv --probe probe.tsv "$@"; }

the_rates_the_scores_and_the_picture_agree() {
    begin
    exits 0 verify_lists --scores scores.tsv --svg scores.svg
    says 'owners accepted    2 of 3: 66.7% (20.8 to 93.9)'
    says 'false accepts      0 of 5: 0.0000% (0.0000 to 43.4'
    exits 0 cut -f 1-4,6 --output-delimiter=' ' scores.tsv
    [[ $said == 'probe person claimed cover accepted
gt/s01/07.jpg ann ann bare 1
gt/s01/07.jpg ann bob bare 0
gt/s03/07.jpg bob ann bare 0
gt/s03/07.jpg bob bob bare 1
gt/s04/07.jpg eve ann bare 0
gt/s04/07.jpg eve bob bare 0
black.pgm ann ann none 0
black.pgm ann bob none 0' ]] || fail "$said"
    exits 0 cat scores.svg
    says '0 of 4 strangers'
    says '2 of 2 owners'
}

the_settings_are_obeyed() {
    begin
    exits 0 verify_lists --paint mask
    says 'mask: 3 probes'
    says 'accepted    2 of 3'
    echo 'mask = { allow = false; };' >wmlrc.conf
    exits 0 verify_lists --paint mask
    says 'not allowed'
    says 'accepted    0 of 3'
    echo 'security = "strict"; bare = { threshold = 0.99; };' >wmlrc.conf
    exits 0 verify_lists
    says 'strict security'
    says 'accepted    0 of 3'
    echo "networks = \"$scratch\";" >wmlrc.conf
    exits 2 verify_lists
    says "$scratch/detector.weights"
}

a_person_without_a_usable_photo_admits_nobody() {
    begin
    printf 'eve\tblack.pgm\n' >>enrol.tsv
    exits 0 verify_lists
    says 'people left without a look: 1'
    says 'accepted    2 of 4'
    says 'accepts      0 of 8'
}

# mfr2 PERSON NUMBER...: lines of a list.
mfr2() {
    local number
    for number in "${@:2}"; do printf '%s\t%s\n' "$1" "$WMLRC_FACES/mfr2/$1/$1_000$number.png"; done
}

masked_photos_to_enrol_become_masked_samples() {
    begin
    mfr2 AhmadAli 4 >probe.tsv
    mfr2 AhmadAli 2 5 >enrol.tsv
    exits 0 verify_lists --scores without.tsv
    never_says 'masked'
    mfr2 AhmadAli 1 >>enrol.tsv
    exits 0 verify_lists --scores with.tsv
    says 'looks with masked samples: 1'
    says ', or 0.'
    never_says 'would refuse'
    paste without.tsv with.tsv | awk 'NR == 2 { exit !($11 > $5) }' || fail 'the score did not rise'
    mfr2 BrianKemp 2 | sed 's/^BrianKemp/AhmadAli/' >>enrol.tsv
    exits 0 verify_lists
    says 'would refuse them: 1'
}

a_pixel_look_takes_no_masked_samples() {
    begin
    "$WMLRC_BUILD/tools/paint" mask gt/s01/01.jpg masked.png
    printf 'ann\tmasked.png\n' | tee -a enrol.tsv >probe.tsv
    exits 0 verify_lists --matcher pixels
    says 'mask: 1 probes'
    never_says 'masked samples'
}

clear_glasses_or_shadowed_eyes_with_a_mask_are_a_mask() {
    begin
    { mfr2 ArifAlvi 2 && mfr2 BrianKemp 4 && mfr2 YurikoKoike 5; } >probe.tsv
    exits 0 verify_lists
    says 'mask: 3 probes'
}

one_processor_gives_the_same_output_as_all() {
    begin
    verify_lists --paint mask --scores all.tsv >all.txt
    taskset -cp "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" $BASHPID
    verify_lists --paint mask --scores one.tsv >one.txt
    cmp all.tsv one.tsv
    cmp all.txt one.txt
}

a_name_that_is_not_enrolled_is_shown_with_what_cannot_be_seen() {
    begin
    printf 'a b\tgt/s01/01.jpg\n' >space.tsv
    printf 'a\xc2\xa0b\tgt/s01/06.jpg\n' >no-break.tsv
    exits 0 verify --enrol space.tsv --probe no-break.tsv
    says 'no-break.tsv names people who are not enrolled'
    says 'spelt "a\xc2\xa0b"'
    exits 0 verify --enrol no-break.tsv --probe space.tsv
    says 'spelt "a\xc2\xa0b"'
    exits 0 verify --enrol space.tsv --probe space.tsv
    never_says 'not enrolled'
}

a_mistake_is_named_and_loses_nothing() {
    begin
    exits 2 verify --enrol enrol.tsv
    says --probe
    exits 2 verify_lists --paint hat
    says 'mask or sunglasses'
    exits 2 verify_lists --scores ./probe.tsv
    says 'is one of the lists'
    exits 2 verify_lists --svg absent/scores.svg
    says 'cannot write absent/scores.svg'
    exits 2 verify_lists --scores /dev/full
    says 'No space left'
    echo earlier >scores.tsv
    echo rubbish >black.pgm
    exits 2 verify_lists --scores scores.tsv
    says black.pgm
    [[ $(<scores.tsv) == earlier ]] || fail 'a failed run wiped the earlier scores'
}

tell the_rates_the_scores_and_the_picture_agree the_settings_are_obeyed \
    a_person_without_a_usable_photo_admits_nobody a_mistake_is_named_and_loses_nothing \
    a_name_that_is_not_enrolled_is_shown_with_what_cannot_be_seen \
    masked_photos_to_enrol_become_masked_samples a_pixel_look_takes_no_masked_samples \
    clear_glasses_or_shadowed_eyes_with_a_mask_are_a_mask one_processor_gives_the_same_output_as_all
