/* A screen locker without a screen. Like swaylock and i3lock it keeps one PAM handle, checks no
 * account, and answers every prompt with what was typed: here, a line of its input for each try. */
#include <pwd.h>
#include <security/pam_appl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int answer(int count, const struct pam_message **messages, struct pam_response **responses,
                  void *typed)
{
    *responses = calloc((size_t)count, sizeof **responses);
    for (int i = 0; *responses && i < count; i++) {
        puts(messages[i]->msg);
        if (messages[i]->msg_style == PAM_PROMPT_ECHO_OFF)
            (*responses)[i].resp = strdup(typed);
    }
    return *responses ? PAM_SUCCESS : PAM_BUF_ERR;
}

static void skip_delay(int result, unsigned microseconds, void *context)
{
    (void)result, (void)microseconds, (void)context;
}

int main(int argc, char **argv)
{
    char typed[256];
    const struct passwd *user = getpwuid(getuid());
    pam_handle_t *pam;
    if (argc < 2 || !user ||
        pam_start(argv[1], argc > 2 ? argv[2] : user->pw_name, &(struct pam_conv){answer, typed},
                  &pam) != PAM_SUCCESS) {
        fputs("usage: locker SERVICE [USER [REMOTE-HOST [TERMINAL]]]\n", stderr);
        return 2;
    }
    pam_set_item(pam, PAM_RHOST, argc > 3 ? argv[3] : NULL);
    pam_set_item(pam, PAM_TTY, argc > 4 ? argv[4] : NULL);
    pam_set_item(pam, PAM_FAIL_DELAY, (const void *)skip_delay);
    int result = PAM_AUTH_ERR;
    while (result != PAM_SUCCESS && fgets(typed, sizeof typed, stdin)) {
        typed[strcspn(typed, "\n")] = '\0';
        result = pam_authenticate(pam, 0);
        puts(result == PAM_SUCCESS ? "unlocked" : "refused");
    }
    pam_end(pam, result);
    return result != PAM_SUCCESS;
}
