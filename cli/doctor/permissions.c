/* The permissions of the models, the list of services and the socket. */
#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "cli/doctor/findings.h"
#include "cli/stack/listing.h"
#include "common/base/memory.h"

static struct {
    pthread_t thread;
    bool started;
    uid_t owner;
    bool unreadable;
    size_t count;
    char **exposed; /* paths */
} survey;

static bool is_private(const struct stat *status)
{
    return status->st_uid == survey.owner && !(status->st_mode & (S_IRWXG | S_IRWXO));
}

static void note_exposed(char *path)
{
    survey.exposed = reallocate(survey.exposed, survey.count + 1, sizeof *survey.exposed);
    survey.exposed[survey.count++] = path;
}

static void *survey_models(void *context)
{
    const char *folder = context;
    struct stat status;
    if (stat(folder, &status) != 0)
        return NULL; /* the service makes it */
    /* The installed service is root. One with settings of its own may be anybody's. */
    survey.owner = config_path ? status.st_uid : 0;
    if (!is_private(&status))
        note_exposed(formatted("%s", folder));
    DIR *files = opendir(folder);
    survey.unreadable = !files;
    for (const struct dirent *file; files && (file = readdir(files));)
        if (file->d_name[0] != '.' && fstatat(dirfd(files), file->d_name, &status, 0) == 0 &&
            !is_private(&status))
            note_exposed(formatted("%s/%s", folder, file->d_name));
    if (files)
        closedir(files);
    return NULL;
}

void permissions_begin(struct findings *findings)
{
    survey.started =
        pthread_create(&survey.thread, NULL, survey_models, findings->settings.models) == 0;
}

static void examine_models(struct findings *findings)
{
    if (survey.started)
        pthread_join(survey.thread, NULL);
    else
        survey_models(findings->settings.models);
    for (size_t i = 0; i < survey.count; i++) {
        struct shell_word path = shell_word(survey.exposed[i]);
        found(findings, GRADE_PROBLEM, "%s must be for uid %u alone", survey.exposed[i],
              survey.owner);
        mend(findings, "sudo chown %u %s && sudo chmod go= %s", survey.owner, path.text, path.text);
        free(survey.exposed[i]);
    }
    free(survey.exposed);
    if (survey.unreadable) {
        found(findings, GRADE_SKIPPED, "only root can see the files in %s",
              findings->settings.models);
        mend(findings, "sudo wmlrc doctor");
    }
}

void examine_permissions(struct findings *findings)
{
    size_t before = findings->problems;
    examine_models(findings);
    struct error error;
    if (!listing_check(&error)) {
        found(findings, GRADE_PROBLEM, "%s", error.text);
        mend(findings, "sudo chown -R root: /etc/wmlrc && sudo chmod -R u=rwX,go=rX /etc/wmlrc");
    }
    struct stat status;
    const char *socket = findings->settings.socket;
    if (stat(socket, &status) == 0 && !(status.st_mode & S_IWOTH)) {
        found(findings, GRADE_PROBLEM, "screen lockers cannot write to %s", socket);
        mend(findings, "sudo chmod 666 %s", shell_word(socket).text);
    }
    if (findings->problems == before)
        found(findings, GRADE_OK, "nothing is too open or too closed");
}
