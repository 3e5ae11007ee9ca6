/* The networks' weights files: whether they are present, trusted and whole.
 *
 * Opening and reading are separate steps, so that a process can open the files as root and look at
 * their content only after it has dropped root. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"
#include "common/weights/pages.h"

#define NET_DETECTOR "detector.weights"
#define NET_RECOGNISER "recogniser.weights"
#define NET_PHOTO_NEAR "photo-near.weights" /* for a crop 2.7 times the face */
#define NET_PHOTO_FAR "photo-far.weights"   /* for a crop 4 times the face */

enum { NETWORK_FILE_COUNT = 4 };

/* The four names above. */
extern const char *const network_file_names[NETWORK_FILE_COUNT];

struct network_files;

/* Opens each file, and checks by descriptor that only root or our effective uid could have changed
 * it or the folder. Reads nothing. Never NULL: a file's fault is reported when it is read. */
struct network_files *network_files_open(const char *folder);
void network_files_close(struct network_files *files);

/* False only if there is no such file. One that is untrusted or damaged is present. */
bool network_files_has(const struct network_files *files, const char *name);

/* A private copy of the file, checked whole, which later changes to the file cannot reach. The
 * error names the file, the cause and the cure. The caller calls pages_free(). */
bool network_files_read(const struct network_files *files, const char *name, struct pages *copy,
                        struct error *error);

/* Whether the file could be read, as above. */
bool network_file_check(const char *folder, const char *name, struct error *error);
