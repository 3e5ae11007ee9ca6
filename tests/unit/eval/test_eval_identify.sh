#!/bin/bash
source tests/support/story.sh

identify() { "$WMLRC_BUILD/wmlrc" eval identify "$@"; }
on_orl() {
    identify --enrol "$WMLRC_FACES/orl/enrol.tsv" --probe "$WMLRC_FACES/orl/probe-bare.tsv" "$@"
}

# reaches METHOD PERCENT: in the first column of the table that was just printed.
reaches() {
    awk -v method="$1" -v least="$2" '$1 == method && $2 >= least { met = 1 } END { exit !met }' \
        <<<"$said" || fail "$1 is under $2% in: $said"
}

# some_of LIST STEP: every STEPth line, with its path made absolute.
some_of() {
    awk -F '\t' -v step="$2" -v folder="${1%/*}" 'NR % step == 0 { print $1 "\t" folder "/" $2 }' "$1"
}

all_methods_make_a_table() {
    need_faces
    exits 0 on_orl --cropped --method all
    for method in pca lda lpp npe lrc mlrc-4 src wmlrc-rp wmlrc-th; do reaches $method 75; done
    reaches mlrc 65
    reaches ikfda 92
}

src_sees_through_half_the_pixels() {
    need_faces
    some_of "$WMLRC_FACES/yaleb/probe-bare.tsv" 6 >"$scratch/probes"
    exits 0 identify --cropped --method src --enrol "$WMLRC_FACES/yaleb/enrol.tsv" \
        --probe "$scratch/probes" --occlude pixels --percent 50
    reaches src 95
}

the_front_end_finds_the_faces() {
    need_faces
    exits 0 on_orl --method ikfda
    reaches ikfda 75
}

the_network_stands_beside_them() {
    need_faces
    need_networks
    some_of "$WMLRC_FACES/orl/enrol.tsv" 5 >"$scratch/enrol"
    some_of "$WMLRC_FACES/orl/probe-bare.tsv" 10 >"$scratch/probes"
    exits 0 identify --cropped --method lrc,network --enrol "$scratch/enrol" --probe "$scratch/probes"
    reaches network 95
    says lrc
    echo "networks = \"$scratch\";" >"$scratch/wmlrc.conf"
    exits 2 "$WMLRC_BUILD/wmlrc" --config "$scratch/wmlrc.conf" eval identify --cropped \
        --method network --enrol "$scratch/enrol" --probe "$scratch/probes"
    says "$scratch/detector.weights"
}

scores_json_and_picture_tell_of_the_same_run() {
    need_faces
    run=(--cropped --occlude texture --percent 30)
    exits 0 on_orl "${run[@]}" --json --scores "$scratch/first" --picture "$scratch/probe.png"
    [[ $(head -n 1 "$scratch/first") == $'probe\tperson\tpredicted' ]] || fail "no header"
    says "\"probes\": $(($(wc -l <"$scratch/first") - 1)),"
    says "\"correct\": $(awk -F '\t' '$2 == $3' "$scratch/first" | wc -l),"
    grep -q IHDR "$scratch/probe.png"
    exits 0 on_orl "${run[@]}" --scores "$scratch/again"
    exits 0 cmp "$scratch/first" "$scratch/again"
    exits 0 on_orl "${run[@]}" --scores "$scratch/other" --seed 1
    exits 1 cmp "$scratch/first" "$scratch/other"
}

pictures_without_faces_are_explained() {
    mkdir "$scratch"/{ann,bob}
    printf 'P5 2 2 255 %s' abcz >"$scratch/ann/1.pgm"
    printf 'P5 2 2 255 %s' zcba >"$scratch/bob/1.pgm"
    exits 2 identify --enrol "$scratch" --probe "$scratch"
    says "no face in 2 of 2 photos"
    says --cropped
    exits 0 identify --enrol "$scratch" --probe "$scratch" --cropped --method lrc
    reaches lrc 100
    echo "not a picture" >"$scratch/bob/2.png"
    exits 2 identify --enrol "$scratch" --probe "$scratch" --cropped
    says bob/2.png
}

wrong_arguments_are_named() {
    refused() {
        exits 2 identify --enrol a --probe b "${@:2}"
        says "$1"
    }
    refused "'svm' is not a choice for --method" --method lrc,svm
    refused "square number" --modules 15
    refused "--size needs a whole number from 8 to 128" --size 40x40
    refused "need a size of 16" --size 8 --modules 64
    refused "--percent needs --occlude" --percent 10
    refused "from 0 to 100" --occlude black --percent 101
    refused "--scores needs a single --method" --method all --scores c
    refused "--picture needs src or a regression" --method pca --picture c
}

a_list_is_never_overwritten() {
    convert -size 40x40 gradient: "$scratch/face.pgm"
    printf 'someone\tface.pgm\n' | tee "$scratch/list" >"$scratch/copy"
    for option in --scores --picture; do
        exits 2 identify --cropped --enrol "$scratch/copy" --probe "$scratch/list" \
            $option "$scratch/list"
        says "is one of the lists"
        cmp "$scratch/list" "$scratch/copy"
    done
}

# identify_within KIB ARGUMENT...: the limit on processor time ends a run that spins.
identify_within() (
    ulimit -v "$1" -t 10
    identify "${@:2}"
)

too_little_memory_is_reported_and_enough_is_enough() {
    # The address sanitiser cannot start under any such limit.
    [[ $(ldd "$WMLRC_BUILD/wmlrc") != *libasan* ]] || return 0
    mkdir "$scratch"/{ann,bob}
    printf 'P5 2 2 255 %s' abcz >"$scratch/ann/1.pgm"
    printf 'P5 2 2 255 %s' zcba >"$scratch/bob/1.pgm"
    run=(--enrol "$scratch" --probe "$scratch" --cropped --method 'pca,src')
    exits 2 identify_within 150000 "${run[@]}"
    says 'out of memory'
    exits 0 identify_within 400000 "${run[@]}"
}

tell a_list_is_never_overwritten too_little_memory_is_reported_and_enough_is_enough \
    all_methods_make_a_table src_sees_through_half_the_pixels the_front_end_finds_the_faces \
    the_network_stands_beside_them scores_json_and_picture_tell_of_the_same_run \
    pictures_without_faces_are_explained wrong_arguments_are_named
