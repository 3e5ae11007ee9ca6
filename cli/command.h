/* What the commands of `wmlrc` share. main.c has the table of them. */
#pragma once

#include <argp.h>

/* For `test` and `identify`: recognised, not recognised, could not look. */
enum { EXIT_YES = 0, EXIT_NO = 1, EXIT_TROUBLE = 2 };

/* The argument of --config, or NULL. */
extern const char *config_path;

/* Prints "wmlrc: " and the message, made printable, on stderr. Returns EXIT_TROUBLE. */
__attribute__((format(printf, 1, 2))) int complain(const char *format, ...);

/* A command parses its own arguments with argp; argv[0] is its full name, such as "wmlrc add". */
int command_add(int argc, char **argv);
int command_list(int argc, char **argv);
int command_remove(int argc, char **argv);
int command_test(int argc, char **argv);
int command_identify(int argc, char **argv);
int command_unlock(int argc, char **argv);
int command_enable(int argc, char **argv);
int command_disable(int argc, char **argv);
int command_status(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_off(int argc, char **argv);
int command_on(int argc, char **argv);
int command_cameras(int argc, char **argv);
int command_eval_verify(int argc, char **argv);
int command_eval_identify(int argc, char **argv);
