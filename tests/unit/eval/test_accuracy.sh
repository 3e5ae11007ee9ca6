#!/bin/bash
# The quicker rows of `make accuracy`, whose people set no threshold.
source tests/support/story.sh

accuracy() { tools/accuracy "$WMLRC_BUILD" "$WMLRC_FACES" "$scratch" "$@"; }

owners_get_in_bare_or_covered_and_strangers_do_not() {
    need_faces
    need_networks
    exits 0 accuracy '^(gt|mfr2)'
}

a_threshold_that_is_too_low_or_too_high_is_noticed() {
    need_faces
    need_networks
    echo 'mask = { threshold = 0.44; };' >"$scratch/low.conf"
    exits 1 accuracy '^mfr2.*sample' "$scratch/low.conf"
    says 'admits strangers'
    echo 'mask = { threshold = 0.6; };' >"$scratch/high.conf"
    exits 1 accuracy '^mfr2.*sample' "$scratch/high.conf"
    says 'admits too few owners'
}

tell owners_get_in_bare_or_covered_and_strangers_do_not \
    a_threshold_that_is_too_low_or_too_high_is_noticed
