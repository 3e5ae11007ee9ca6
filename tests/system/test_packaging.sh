#!/bin/bash
# ./bootstrap against stand-ins for the package managers, the recipes, and the release tarball.
# shellcheck disable=SC2016 # the stand-ins expand their own arguments
source tests/support/story.sh

unset MAKEFLAGS MAKELEVEL

# stand_in NAME SCRIPT: a command that notes its arguments in $scratch/calls, then runs SCRIPT.
stand_in() {
    printf '#!/bin/bash\necho "%s $*" >>%q\n%s\n' "$1" "$scratch/calls" "${2:-}" >"$scratch/$1"
    chmod +x "$scratch/$1"
}

# bootstrap_on OS_RELEASE ARGUMENT...: afterwards, $said is its output and then the noted calls.
bootstrap_on() {
    local name
    for name in apt-get apt-cache dpkg dpkg-query dnf rpm pacman make; do
        [[ -e $scratch/$name ]] || stand_in "$name"
    done
    stand_in sudo 'exec "$@"'
    printf '%b\n' "$1" >"$scratch/os-release"
    : >"$scratch/calls"
    OS_RELEASE=$scratch/os-release PATH=$scratch:$PATH exits 0 ./bootstrap "${@:2}"
    said+=$(<"$scratch/calls")
}

dnf_installs_only_what_is_missing() {
    stand_in rpm '[[ $* != *pam-devel && $* != *libcmocka-devel ]]'
    bootstrap_on 'ID=fedora' check ONLY=text
    says 'dnf install -y --setopt=install_weak_deps=False libcmocka-devel pam-devel'$'\n'
    says 'check ONLY=text'
    never_says apt-get
}

pacman_installs_only_what_is_missing() {
    stand_in pacman '[[ $1 != --deptest ]] || { printf "%s\n" "$@" | grep -x v4l-utils; exit 127; }'
    bootstrap_on 'ID=endeavouros\nID_LIKE="arch"' demo
    says 'pacman --sync --needed --noconfirm v4l-utils'$'\n'
}

# All is installed but PAM's headers, and libev4 only by a package that provides it.
apt_lacks_pams_headers() {
    awk '/^[a-z]/ && $2 !~ /^(libpam0g-dev|libev4)$/ { print "installed", $2 }
        END { print "installed libev4t64 libev4 (= 4.33), other"; print "config-files libpam0g-dev" }' \
        packaging/dependencies >"$scratch/installed"
    stand_in dpkg-query "[[ \$* == *libpam0g:* ]] && echo 1.5.3-5 || cat $scratch/installed"
}

apt_takes_the_headers_of_the_installed_pam() {
    apt_lacks_pams_headers
    stand_in apt-cache 'printf "libpam0g-dev | %s | mirror\n" 1.5.3-5.1 1.5.3-5'
    bootstrap_on 'ID=linuxmint\nID_LIKE="ubuntu debian"' check
    says '-qq install libpam0g-dev=1.5.3-5'$'\n'
    never_says 'will upgrade PAM'
}

apt_says_when_pam_must_be_upgraded() {
    apt_lacks_pams_headers
    stand_in apt-cache 'echo "libpam0g-dev | 1.5.3-5.1 | mirror"'
    stand_in apt-get '[[ $* != *--simulate* ]] || echo "Inst libpam0g [1.5.3-5] (1.5.3-5.1)"'
    bootstrap_on 'ID=ubuntu' all
    says 'will upgrade PAM'
    says '-qq install libpam0g-dev'$'\n'
}

nothing_is_installed_when_nothing_is_missing() {
    bootstrap_on 'ID=fedora' --install-only demo check
    never_says dnf
    never_says 'make -s'
}

another_system_gets_a_list() {
    bootstrap_on 'ID=gentoo' demo
    says libseccomp-devel
    never_says cmocka
    never_says ' install '
    says 'make -s'
}

an_unknown_target_is_refused() {
    exits 2 ./bootstrap demo chekc
    says usage
    exits 2 ./bootstrap WERROR=1
}

missing_libraries_are_named_before_anything_compiles() {
    stand_in pkg-config '[[ $* != *libseccomp* && $* != *jansson* ]] && exec pkg-config "$@"'
    exits 2 make -j2 BUILD="$scratch/build" PKG_CONFIG="$scratch/pkg-config" HEADERS=absent.h
    says 'missing: jansson libseccomp absent.h.'
    [[ ! -e $scratch/build/obj ]] || fail "something was compiled"
}

each_recipe_names_every_library() {
    local column=2 recipe name
    for recipe in debian/control rpm/wmlrc.spec arch/PKGBUILD; do
        while read -r name; do
            exits 0 grep -qE "[ (]$name([ ,)]|\$)" "packaging/$recipe"
        done < <(awk -v n=$column '$1 == "library" && $n != "-" { print $n }' packaging/dependencies)
        ((++column))
    done
}

each_recipe_has_the_programs_version() {
    exits 0 "$WMLRC_BUILD/wmlrc" --version
    local version=${said##* }
    exits 0 head -n 1 packaging/debian/changelog
    says "wmlrc ($version)"
    exits 0 grep -x "Version: *$version" packaging/rpm/wmlrc.spec
    exits 0 grep -x "pkgver=$version" packaging/arch/PKGBUILD
}

the_tarball_holds_the_source_and_no_build() {
    exits 0 make -s dist BUILD="$scratch"
    exits 0 tar -tf "$said"
    says /packaging/dependencies
    never_says .weights
    local file
    for file in */*.[ch] */*/*.[ch] mk/* tables/*; do
        [[ ! -e $file || $file == build/* ]] || says "/$file"
    done
}

tell dnf_installs_only_what_is_missing pacman_installs_only_what_is_missing \
    apt_takes_the_headers_of_the_installed_pam apt_says_when_pam_must_be_upgraded \
    nothing_is_installed_when_nothing_is_missing another_system_gets_a_list \
    an_unknown_target_is_refused missing_libraries_are_named_before_anything_compiles \
    each_recipe_names_every_library each_recipe_has_the_programs_version \
    the_tarball_holds_the_source_and_no_build
