/* wmlrc: finds the command and runs it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "cli/call.h"
#include "cli/command.h"
#include "common/audit/audit.h"
#include "common/base/memory.h"

#pragma GCC visibility push(default) /* argp looks this up in the program */
const char *argp_program_version = "wmlrc " WMLRC_VERSION;
#pragma GCC visibility pop

const char *config_path;

static const struct command {
    const char *name; /* one word or two */
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"add", command_add, "Enrol a look, from the camera or from photos"},
    {"list", command_list, "List the enrolled looks"},
    {"remove", command_remove, "Remove a user's looks"},
    {"test", command_test, "Make one attempt, and explain it"},
    {"identify", command_identify, "Say which enrolled user a face is"},
    {"unlock", command_unlock, "End a user's lock-out"},
    {"export", command_export, "Write looks to a file"},
    {"import", command_import, "Read looks from such a file"},
    {"rebind", command_rebind, "Bind looks to a new camera"},
    {"enable", command_enable, "Let a program, such as sudo, accept a face"},
    {"disable", command_disable, "Stop it accepting one"},
    {"status", command_status, "Show what is enabled, and for whom"},
    {"doctor", command_doctor, "Look for faults, and say what mends them"},
    {"off", command_off, "Pause face login"},
    {"on", command_on, "Resume it"},
    {"cameras", command_cameras, "List the cameras"},
    {"eval verify", command_eval, "Measure accept and false-accept rates"},
    {"eval identify", command_eval, "Measure the papers' methods on lists of faces"},
    {NULL, NULL, NULL},
};

/* How many of the arguments spell the command's name, or 0. */
static int words_matched(const struct command *command, int argc, char **argv)
{
    size_t first = strcspn(command->name, " ");
    if (strlen(argv[0]) != first || strncmp(argv[0], command->name, first) != 0)
        return 0;
    if (!command->name[first])
        return 1;
    return argc > 1 && strcmp(argv[1], command->name + first + 1) == 0 ? 2 : 0;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    if (key == 'c')
        config_path = argument;
    else if (key == ARGP_KEY_NO_ARGS)
        argp_state_help(state, stderr, ARGP_HELP_STD_HELP & ~(unsigned)ARGP_HELP_EXIT_OK);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Returns the index of the command's first word. */
static int parse_options(int argc, char **argv)
{
    struct argp_option options[COUNT_OF(commands) + 4] = {
        {.name = "config", .key = 'c', .arg = "FILE", .doc = "Use these settings", .group = -1},
        {.doc = "Commands:", .group = 1},
    };
    size_t used = 2;
    for (const struct command *command = commands; command->name; command++, used++)
        options[used] = (struct argp_option){.name = command->name,
                                             .flags = OPTION_DOC | OPTION_NO_USAGE,
                                             .doc = command->summary,
                                             .group = (int)used};
    options[used] = (struct argp_option){.doc = "Options:", .group = -1};
    const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "COMMAND [ARGUMENT...]",
        .doc = "Face login that still works behind a mask.\v"
               "Examples:\n"
               "  sudo wmlrc add            enrol yourself from the camera\n"
               "  sudo wmlrc enable sudo    let sudo use your face\n"
               "  wmlrc add --help          more about one command",
    };
    int first = argc;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, &first, NULL);
    return first;
}

/* The service logs its own changes. These two are made here, in PAM's files. */
static void log_pam_change(const struct command *command, int argc, char **argv, int status)
{
    if ((command->run != command_enable && command->run != command_disable) || geteuid() != 0)
        return;
    for (int i = 1; i < argc; i++) {
        bool is_option = argv[i][0] == '-';
        /* Its only option is --all, which argp also takes abbreviated. */
        bool all = command->run == command_disable && is_option && strcmp(argv[i], "--") != 0;
        if (all || !is_option)
            audit_write(&(struct audit_entry){.priority = LOG_NOTICE,
                                              .event = command->name,
                                              .outcome = status == EXIT_YES ? "done" : "refused",
                                              .service = all ? "all" : argv[i],
                                              .caller = getuid(),
                                              .by = invoking_user()});
    }
}

int main(int argc, char **argv)
{
    argp_err_exit_status = EXIT_TROUBLE;
    int first = parse_options(argc, argv);
    if (first >= argc)
        return EXIT_TROUBLE;
    for (const struct command *command = commands; command->name; command++) {
        int words = words_matched(command, argc - first, argv + first);
        if (!words)
            continue;
        static char name[64];
        snprintf(name, sizeof name, "wmlrc %s", command->name);
        first += words - 1;
        argv[first] = name;
        int status = command->run(argc - first, argv + first);
        log_pam_change(command, argc - first, argv + first, status);
        if (fflush(stdout) != 0)
            return complain("cannot write the output: %m");
        /* An earlier flush may have failed, and dropped what it held. */
        return ferror(stdout) ? complain("cannot write the output") : status;
    }
    return complain("'%s' is not a command; `wmlrc --help` lists them", argv[first]);
}
