#!/bin/bash
# How the build gets the makers' files, checks them and converts them.
source tests/support/story.sh

tools=tools/import
networks=(detector recogniser photo-near photo-far)

# Each story has a server of its own, which is a folder behind a file: URL.
import() {
    mkdir -p "$scratch/build"
    "$tools/networks.sh" "$WMLRC_BUILD/tools/import" "$scratch/build" "file://$scratch/server" "$@"
}

need_sources() {
    [[ -f ${WMLRC_NETWORKS:-}/model_2.param ]] || skip "no networks: set NETWORKS=DIR"
}

copy_sources() {
    need_sources
    cp -rL --no-preserve=mode "$WMLRC_NETWORKS" "$scratch/my networks"
}

fill_server() {
    need_sources
    local path
    while read -r _ _ path; do
        install -D -m 644 "$WMLRC_NETWORKS/${path##*/}" "$scratch/server/$path"
    done < <(grep -v '^#' "$tools/networks.list")
}

same_as_built() {
    local network
    for network in "$@"; do
        cmp "$scratch/build/$network.weights" "$WMLRC_BUILD/$network.weights"
    done
}

downloads_once_and_gives_the_same_bytes_each_time() {
    fill_server
    exits 0 import
    same_as_built "${networks[@]}"
    rm -r "$scratch/server" "$scratch"/build/*.weights
    exits 0 import
    same_as_built "${networks[@]}"
}

without_networks_the_build_succeeds_and_says_what_is_missing() {
    exits 0 import
    says "${networks[*]}"
    says "yunet_n_640_640.onnx"
    says "make NETWORKS="
    (($(grep -c '^curl' <<<"$said") == 1)) || fail "it should give up after one download: $said"
}

a_folder_that_lacks_a_file_gives_the_other_networks() {
    copy_sources
    fill_server
    rm "$scratch/my networks/model_1.param"
    exits 0 import "$scratch/my networks"
    says "needs: photo-near."
    same_as_built detector recogniser photo-far
    [[ ! -e $scratch/build/photo-near.weights ]]
}

a_later_build_that_names_no_folder_keeps_the_weights() {
    copy_sources
    exits 0 import "$scratch/my networks"
    exits 0 import
    never_says curl
    same_as_built "${networks[@]}"
}

a_changed_file_is_an_error_even_after_a_good_build() {
    copy_sources
    exits 0 import "$scratch/my networks"
    echo >>"$scratch/my networks/model_2.param"
    exits 1 import "$scratch/my networks"
    says "model_2.param is not the pinned file"
}

a_wrong_download_is_neither_parsed_nor_kept() {
    fill_server
    echo "Please log in" >"$(find "$scratch/server" -name '*.onnx')"
    exits 1 import
    says "yunet_n_640_640.onnx is not the pinned file"
    [[ -z $(find "$scratch/build" -type f) ]]
}

tell downloads_once_and_gives_the_same_bytes_each_time \
    without_networks_the_build_succeeds_and_says_what_is_missing \
    a_folder_that_lacks_a_file_gives_the_other_networks \
    a_later_build_that_names_no_folder_keeps_the_weights \
    a_changed_file_is_an_error_even_after_a_good_build \
    a_wrong_download_is_neither_parsed_nor_kept
