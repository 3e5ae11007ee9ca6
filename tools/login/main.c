/* Authenticates once through libpam, on a private stack, and prints the conversation and the time.
 * The demo and the benchmarks use it. Each ANSWER is typed at one prompt. */
#include <security/pam_appl.h>
#include <stdio.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"

static int converse(int count, const struct pam_message **messages, struct pam_response **replies,
                    void *context)
{
    char ***answers = context;
    *replies = allocate((size_t)count, sizeof **replies);
    for (int i = 0; i < count; i++) {
        int style = messages[i]->msg_style;
        const char *typed = "";
        if ((style == PAM_PROMPT_ECHO_OFF || style == PAM_PROMPT_ECHO_ON) && **answers) {
            (*replies)[i].resp = strdup(*(*answers)++);
            typed = (*replies)[i].resp[0] ? "********" : "[Enter]";
        }
        printf("  %s%s\n", messages[i]->msg, typed);
    }
    return PAM_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("usage: login CONFDIR SERVICE USER [ANSWER...]\n", stderr);
        return 2;
    }
    char **answers = argv + 4;
    pam_handle_t *pam;
    if (pam_start_confdir(argv[2], argv[3], &(struct pam_conv){converse, &answers}, argv[1], &pam))
        return 2;
    double start = clock_now();
    int result = pam_authenticate(pam, 0);
    printf("  => %s in %.2f ms\n", result == PAM_SUCCESS ? "admitted" : "refused",
           (clock_now() - start) * 1000);
    pam_end(pam, result);
    return result == PAM_SUCCESS ? 0 : 1;
}
