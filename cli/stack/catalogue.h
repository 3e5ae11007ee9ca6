/* The PAM services that wmlrc knows by name. */
#pragma once

#include "common/base/error.h"
#include "common/wire/wire.h"

struct service {
    char name[WIRE_SERVICE_SIZE]; /* as libpam has it: "polkit-1" for "Polkit" */
    const char *twin;             /* a second service of the same program, or NULL */
    const char *caution;          /* what face login costs there, or NULL */
    const char *refusal;          /* why it must not have face login, or NULL */
    bool known, is_twin;
    bool needs_no_file;
};

/* `word` in lower case, as libpam has it. False if no service could be so named. */
bool catalogue_spell(const char *word, char name[WIRE_SERVICE_SIZE]);

/* Takes a name in any case, a twin's name or a program's. */
bool catalogue_find(const char *word, struct service *service, struct error *error);
