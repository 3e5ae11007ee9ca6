# shellcheck shell=bash
# For tests written in shell: source this, define functions, and end with `tell NAME...`.
# Each function runs in a subshell under `set -e`, with $scratch a new empty folder.

fail() { echo "$*" >&2; exit 1; }
skip() { echo "$*" >&2; exit 77; }

# exits STATUS COMMAND...: runs COMMAND, which must end with STATUS. $said is all that it printed.
exits() {
    local wanted=$1 status=0
    shift
    said=$("$@" 2>&1) || status=$?
    ((status == wanted)) || fail "'$*' ended with $status, not $wanted: $said"
}

# says TEXT, never_says TEXT: about what the last `exits` printed.
says() { [[ $said == *"$1"* ]] || fail "expected '$1' in: $said"; }
never_says() { [[ $said != *"$1"* ]] || fail "did not expect '$1' in: $said"; }

need_faces() { [[ -d $WMLRC_FACES/gt ]] || skip "no faces: set FACES=DIR"; }
need_networks() { [[ -f $WMLRC_BUILD/recogniser.weights ]] || skip "no networks: set NETWORKS=DIR"; }

tell() {
    local story scratch result=0
    for story in "$@"; do
        scratch=$(mktemp -d)
        (set -e; "$story")
        case $? in
        0) echo "[       OK ] $story" ;;
        77) echo "[  SKIPPED ] $story" ;;
        *) echo "[  FAILED  ] $story"; result=1 ;;
        esac
        rm -rf "$scratch"
    done
    return $result
}
