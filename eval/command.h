/* The commands of wmlrc-eval. Each parses its own arguments with argp; argv[0] is its full name. */
#pragma once

#include <argp.h>

#include "common/base/complain.h"

/* `config_path` is the argument of --config, or NULL. */
int command_eval_verify(const char *config_path, int argc, char **argv);
int command_eval_identify(const char *config_path, int argc, char **argv);
