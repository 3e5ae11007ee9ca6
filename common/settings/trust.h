/* Which files of settings are believed. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whether only root, or we ourselves, could have changed it. A group is the business of a user who
 * runs a private service, but root's files must not be open to any but root's. */
static inline bool is_trustworthy(const struct stat *status)
{
    bool shared = status->st_mode & S_IWOTH ||
                  (status->st_mode & S_IWGRP && status->st_uid == 0 && status->st_gid != 0);
    return (status->st_uid == 0 || status->st_uid == geteuid()) && !shared;
}
