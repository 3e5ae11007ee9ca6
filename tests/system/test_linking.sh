#!/bin/bash
# What each program may load.
source tests/support/story.sh

# The libraries that a file asks for itself, less the sanitisers' in a sanitised build.
needs() { objdump -p "$1" | awk '$1 == "NEEDED" && $2 !~ /san\.so|^ld-/ { sub(/\.so.*/, "", $2); print $2 }' | sort | xargs; }

the_module_needs_only_libpam_and_libc() {
    exits 0 needs "$WMLRC_BUILD/pam_wmlrc.so"
    [[ $said == "libc libpam" ]] || fail "$said"
}

the_module_exports_only_its_entry_points() {
    exits 0 nm -D --defined-only --format=just-symbols "$WMLRC_BUILD/pam_wmlrc.so"
    [[ $said == $'pam_sm_authenticate\npam_sm_setcred' ]] || fail "$said"
}

the_module_leaves_its_host_alone() {
    exits 0 nm -D --undefined-only --format=just-symbols "$WMLRC_BUILD/pam_wmlrc.so"
    says pam_get_user
    for name in stdout stderr puts openlog sigaction signal@ pthread_create fork getenv errx; do
        never_says "$name"
    done
}

the_service_cannot_read_a_picture() {
    exits 0 needs "$WMLRC_BUILD/enrolld"
    [[ $said == "libc libconfig libm libsystemd libwmlrc-core libxxhash" ]] || fail "$said"
}

neither_the_service_nor_the_command_loads_a_decoder() {
    exits 0 ldd "$WMLRC_BUILD"/{enrolld,wmlrc}
    says libconfig
    for name in jpeg png exif v4l heif webp tiff gst; do never_says "lib$name"; done
}

only_the_plugin_loads_the_larger_decoders() {
    exits 0 ldd "$WMLRC_BUILD/wmlrc-formats.so"
    says libheif
    exits 0 ldd "$WMLRC_BUILD"/{wmlrc-worker,libwmlrc.so}
    for name in heif webp tiff gst; do never_says "lib$name"; done
}

the_service_loads_the_core_from_beside_itself() {
    exits 0 ldd "$WMLRC_BUILD/enrolld"
    says "libwmlrc-core.so => $WMLRC_BUILD/libwmlrc-core.so"
}

# A BLAS may start threads before the worker's sandbox is sealed, or in the library's caller.
only_the_evaluator_loads_a_blas() {
    exits 0 ldd "$WMLRC_BUILD/wmlrc-eval"
    says blas.so
    exits 0 ldd "$WMLRC_BUILD"/{wmlrc,enrolld,wmlrc-worker,libwmlrc.so}
    never_says blas.so
}

tell the_module_needs_only_libpam_and_libc the_module_exports_only_its_entry_points \
    the_module_leaves_its_host_alone the_service_cannot_read_a_picture \
    neither_the_service_nor_the_command_loads_a_decoder only_the_plugin_loads_the_larger_decoders \
    the_service_loads_the_core_from_beside_itself only_the_evaluator_loads_a_blas
