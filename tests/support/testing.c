#include "tests/support/testing.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_RING = 32 };

static char scratch_folder[] = "/tmp/wmlrc-test-XXXXXX";
static pid_t scratch_owner;

__attribute__((format(printf, 2, 0))) static const char *
path_under(const char *folder, const char *format, va_list arguments)
{
    static char ring[PATH_RING][PATH_MAX];
    static unsigned next;
    char *path = ring[next++ % PATH_RING];
    int used = folder ? snprintf(path, PATH_MAX, "%s/", folder) : 0;
    vsnprintf(path + used, (size_t)(PATH_MAX - used), format, arguments);
    return path;
}

const char *path_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *path = path_under(NULL, format, arguments);
    va_end(arguments);
    return path;
}

const char *build_folder(void)
{
    const char *folder = getenv("WMLRC_BUILD");
    return folder ? folder : "build";
}

const char *need_networks(void)
{
    if (access(path_of("%s/recogniser.weights", build_folder()), R_OK) != 0) {
        print_message("no networks: set NETWORKS=DIR\n");
        skip();
    }
    return build_folder();
}

const char *need_face(const char *format, ...)
{
    const char *faces = getenv("WMLRC_FACES");
    if (!faces || access(path_of("%s/gt", faces), R_OK) != 0) {
        print_message("no faces: set FACES=DIR\n");
        skip();
    }
    va_list arguments;
    va_start(arguments, format);
    const char *path = path_under(faces, format, arguments);
    va_end(arguments);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        remove_tree(scratch_folder);
}

const char *scratch(const char *format, ...)
{
    if (!scratch_owner) {
        assert_non_null(mkdtemp(scratch_folder));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    va_list arguments;
    va_start(arguments, format);
    const char *path = path_under(scratch_folder, format, arguments);
    va_end(arguments);
    return path;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in \"%s\"", part, text);
}
