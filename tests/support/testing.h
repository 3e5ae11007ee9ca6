/* What every C test includes: cmocka, and the way to the build, the faces and scratch files. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Paths live in a ring of buffers: the last 32 are valid, and none is freed. */
__attribute__((format(printf, 1, 2))) const char *path_of(const char *format, ...);

/* The folder that holds the programs and the weights. */
const char *build_folder(void);

/* The build folder; skips the test when the networks are not in it. */
const char *need_networks(void);

/* A path inside the face sets, such as "gt/s01/01.jpg"; skips the test when they are absent. */
__attribute__((format(printf, 1, 2))) const char *need_face(const char *format, ...);

/* A path inside a folder that is removed when the test program ends. */
__attribute__((format(printf, 1, 2))) const char *scratch(const char *format, ...);

void write_file(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
void remove_tree(const char *path);

void assert_contains(const char *text, const char *part);
