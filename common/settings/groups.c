#include "common/settings/groups.h"

#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_group(struct membership *membership, const struct group *group)
{
    size_t count = 0;
    while (group->gr_mem[count])
        count++;
    membership->gids[membership->group_count++] = group->gr_gid;
    membership->members =
        reallocate(membership->members, membership->member_count + count, sizeof(char *));
    for (size_t i = 0; i < count; i++)
        membership->members[membership->member_count++] = formatted("%s", group->gr_mem[i]);
}

void membership_load(struct membership *membership, const struct groups *groups)
{
    *membership =
        (struct membership){.everyone = !groups->are_set, .members = allocate(1, sizeof(char *))};
    for (const char *name = NULL; (name = words_next(&groups->names, name));) {
        const struct group *group = getgrnam(name);
        if (group)
            add_group(membership, group);
    }
    qsort(membership->members, membership->member_count, sizeof(char *), compare_names);
}

void membership_free(struct membership *membership)
{
    while (membership->member_count > 0)
        free(membership->members[--membership->member_count]);
    free(membership->members);
    membership->members = NULL;
}

static bool has_gid(const struct membership *membership, gid_t gid)
{
    for (size_t i = 0; i < membership->group_count; i++)
        if (membership->gids[i] == gid)
            return true;
    return false;
}

bool membership_includes(const struct membership *membership, const char *user, gid_t primary,
                         bool ask_directory)
{
    if (membership->everyone || has_gid(membership, primary) ||
        bsearch(&user, membership->members, membership->member_count, sizeof(char *),
                compare_names))
        return true;
    if (!ask_directory)
        return false;
    int count = NGROUPS_MAX;
    gid_t *gids = allocate((size_t)count, sizeof *gids);
    bool included = false;
    if (getgrouplist(user, primary, gids, &count) >= 0)
        for (int i = 0; i < count; i++)
            included |= has_gid(membership, gids[i]);
    free(gids);
    return included;
}
