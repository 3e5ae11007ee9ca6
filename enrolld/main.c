/* enrolld: the root service that keeps the models and gives the verdicts. */
#include <argp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "common/settings/settings.h"
#include "common/wire/packet.h"
#include "enrolld/listener.h"
#include "enrolld/log.h"

#pragma GCC visibility push(default) /* argp looks this up in the program */
const char *argp_program_version = "enrolld " WMLRC_VERSION;
#pragma GCC visibility pop

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    if (key != 'c')
        return ARGP_ERR_UNKNOWN;
    *(const char **)state->input = argument;
    return 0;
}

static bool run_alone(const char *config, struct error *error)
{
    static struct settings settings;
    if (!settings_load(config, &settings, error))
        return false;
    int socket = listener_bind(settings.socket, error);
    if (socket < 0)
        return false;
    log_line(LOG_INFO, "listening at %s", settings.socket);
    bool served = listener_run(socket, config, false, error);
    unlink(settings.socket);
    return served;
}

static bool run_activated(const char *config, struct error *error)
{
    if (sd_is_socket(SD_LISTEN_FDS_START, AF_UNIX, SOCK_SEQPACKET, 1) <= 0)
        return FAIL(error, "the socket unit must use ListenSequentialPacket=");
    return listener_run(SD_LISTEN_FDS_START, config, true, error);
}

int main(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {.name = "config", .key = 'c', .arg = "FILE", .doc = "Use these settings"}, {0}};
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "The service behind pam_wmlrc and wmlrc. It runs in the foreground."};
    const char *config = NULL;
    argp_parse(&parser, argc, argv, 0, NULL, &config);

    umask(077);
    prctl(PR_SET_DUMPABLE, 0); /* a core file would hold models */
    signal(SIGPIPE, SIG_IGN);  /* stderr may be a pipe */
    signal(SIGCHLD, SIG_DFL);  /* we count our children, whatever our parent did */
    struct error error;
    bool served = (log_open() || FAIL(&error, "cannot map memory: %m")) &&
                  (sd_listen_fds(true) == 1 ? run_activated : run_alone)(config, &error);
    if (!served)
        log_line(LOG_ERR, "%s", error.text);
    return served ? 0 : 1;
}
