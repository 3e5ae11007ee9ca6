/* What the commands of `wmlrc` share. main.c has the table of them. */
#pragma once

#include <argp.h>

#include "common/base/complain.h"

/* The argument of --config, or NULL. */
extern const char *config_path;

/* A command parses its own arguments with argp; argv[0] is its full name, such as "wmlrc add". */
int command_add(int argc, char **argv);
int command_list(int argc, char **argv);
int command_remove(int argc, char **argv);
int command_test(int argc, char **argv);
int command_identify(int argc, char **argv);
int command_unlock(int argc, char **argv);
int command_export(int argc, char **argv);
int command_import(int argc, char **argv);
int command_rebind(int argc, char **argv);
int command_enable(int argc, char **argv);
int command_disable(int argc, char **argv);
int command_status(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_off(int argc, char **argv);
int command_on(int argc, char **argv);
int command_cameras(int argc, char **argv);
int command_eval(int argc, char **argv);
