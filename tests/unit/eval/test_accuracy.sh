#!/bin/bash
# The quicker rows of `make accuracy`.
source tests/support/story.sh

owners_get_in_bare_or_covered_and_strangers_do_not() {
    need_faces
    need_networks
    exits 0 tools/accuracy "$WMLRC_BUILD" "$WMLRC_FACES" "$scratch" '^(gt|mfr2)'
}

tell owners_get_in_bare_or_covered_and_strangers_do_not
