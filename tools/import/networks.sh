#!/bin/bash
# networks.sh IMPORTER BUILD URL [FOLDER]
# Leaves a weights file in BUILD for each network in networks.list. The makers' files come from
# FOLDER, or else from under URL by way of BUILD/networks. A network that cannot be had is only
# reported; a file with the wrong hash is an error.
set -euo pipefail

importer=$1 build=$2 url=$3 given=${4:-}
folder=${given:-$build/networks}
list=$(dirname "$0")/networks.list
may_download=$([[ $given ]] && echo false || echo true)
missing=()

has_hash() { [[ $(sha256sum <"$1") == "$2 "* ]]; }

refuse() {
    echo "$1 is not the pinned file: its SHA-256 should be $2. $3" >&2
    exit 1
}

# One failure ends all downloading, so that a machine with no network waits only once.
download() {
    local address=$1 file=$2 hash=$3
    mkdir -p "$folder"
    if ! curl --fail --silent --show-error --location --connect-timeout 5 --speed-time 10 \
        --speed-limit 1000 --max-filesize 16M --output "$file.part" "$address"; then
        rm -f "$file.part"
        may_download=false
    elif has_hash "$file.part" "$hash"; then
        mv "$file.part" "$file"
    else
        rm "$file.part"
        refuse "$address" "$hash" "Try another connection, or 'make NETWORKS=DIR'."
    fi
}

import_network() {
    local network=$1 name hash path file files=() hashes=() whole=true current=false
    local weights=$build/$network.weights
    [[ $weights -nt $importer && $weights -nt $list ]] && current=true
    while read -r name hash path; do
        [[ $name == "$network" ]] || continue
        file=$folder/${path##*/}
        if [[ ! -f $file ]] && ! $current && $may_download; then
            download "$url/$path" "$file" "$hash"
        fi
        if [[ -f $file ]]; then
            has_hash "$file" "$hash" || refuse "$file" "$hash" "Replace it with $url/$path"
            files+=("$file") hashes+=("$hash")
        else
            whole=false
        fi
    done <"$list"

    if $current; then
        return
    elif $whole; then
        "$importer" "$weights" "${hashes[0]}" "${files[@]}"
        # A later build, such as `sudo make install PREFIX=...`, may not be told the folder.
        [[ $folder -ef $build/networks ]] || install -D -m 644 -t "$build/networks" "${files[@]}"
    else
        rm -f "$weights"
        missing+=("$network")
    fi
}

mapfile -t networks < <(awk '!/^#/ && !seen[$1]++ { print $1 }' "$list")
for network in "${networks[@]}"; do
    import_network "$network"
done

if ((${#missing[@]} > 0)); then
    echo "Built without these networks, which face login needs: ${missing[*]}."
    echo "Put these files in ${given:-a folder}, then run 'make NETWORKS=${given:-FOLDER}':"
    for network in "${missing[@]}"; do
        awk -v network="$network" -v url="$url" '$1 == network { print "  " url "/" $3 }' "$list"
    done
fi >&2
