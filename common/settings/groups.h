/* Who is in the groups that the settings keep face login to. */
#pragma once

#include <sys/types.h>

#include "common/settings/settings.h"

/* The groups as the system knows them now. One that it does not know has no members. */
struct membership {
    bool everyone;
    size_t group_count, member_count;
    gid_t gids[WORDS_BYTES / 2];
    char **members; /* as the groups list them, sorted */
};

void membership_load(struct membership *membership, const struct groups *groups);
void membership_free(struct membership *membership);

/* A directory's group need not list its members, so with `ask_directory` the user's own groups are
 * looked up too. */
bool membership_includes(const struct membership *membership, const char *user, gid_t primary,
                         bool ask_directory);
