#include "enrolld/admin/index.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "enrolld/job.h"

/* With fewer looks than this, reading every model is quick, and notices a failing disk too. */
enum { SUMMARIES_WORTH_KEEPING = 100 };

/* The file is the summaries and then their checksum. Another release's signatures may differ. */
static uint64_t checksum_of(const struct summary *summaries, size_t count)
{
    uint64_t release = XXH3_64bits(WMLRC_VERSION, sizeof WMLRC_VERSION);
    return XXH3_64bits_withSeed(summaries, count * sizeof *summaries, release);
}

static void load(struct index *index)
{
    struct error error;
    size_t size = 0;
    uint64_t checksum;
    int fd = store_open(index->folder, STORE_EVERYONE, "index", O_RDONLY, &error);
    if (fd < 0)
        return;
    index->summaries = file_read(fd, INT32_MAX, &size, &error);
    close(fd);
    if (!index->summaries || size % sizeof *index->summaries != sizeof checksum)
        return;
    size_t count = size / sizeof *index->summaries;
    memcpy(&checksum, index->summaries + count, sizeof checksum);
    index->count = checksum == checksum_of(index->summaries, count) ? count : 0;
}

static bool save(struct index *index, struct error *error)
{
    if (index->count < SUMMARIES_WORTH_KEEPING)
        return store_delete(index->folder, STORE_EVERYONE, "index", error);
    uint64_t checksum = checksum_of(index->summaries, index->count);
    index->summaries = reallocate(index->summaries, index->count + 1, sizeof *index->summaries);
    memcpy(index->summaries + index->count, &checksum, sizeof checksum);
    return store_replace(index->folder, STORE_EVERYONE, "index", index->summaries,
                         index->count * sizeof *index->summaries + sizeof checksum, error) ||
           store_delete(index->folder, STORE_EVERYONE, "index", error);
}

static void lock_and_load(struct index *index, const char *folder)
{
    *index = (struct index){.folder = folder};
    index->lock =
        store_open(folder, STORE_EVERYONE, "index-lock", O_RDWR | O_CREAT, &(struct error){0});
    job_allow_seconds(WIRE_TIMEOUT_MAX);
    if (index->lock >= 0)
        flock(index->lock, LOCK_EX);
    load(index);
}

void index_summarise(const struct model *model, struct summary summaries[LOOKS_MAX])
{
    for (uint32_t i = 0; i < model->look_count; i++) {
        struct summary *summary = memset(&summaries[i], 0, sizeof *summary);
        summary->uid = model->uid;
        summary->lookalike = INDEX_NOT_COMPARED;
        memcpy(summary->user, model->user, sizeof summary->user);
        look_describe(&model->looks[i], &summary->look);
        summary->signature = signature_of(&model->looks[i]);
    }
}

static int compare_with_summary(const void *uid, const void *summary)
{
    uint32_t left = *(const uint32_t *)uid, right = ((const struct summary *)summary)->uid;
    return (left > right) - (left < right);
}

const struct summary *index_find(const struct index *index, uint32_t uid)
{
    return index->count > 0 ? bsearch(&uid, index->summaries, index->count,
                                      sizeof *index->summaries, compare_with_summary)
                            : NULL;
}

static int compare_with_file(const void *uid, const void *file)
{
    uid_t left = *(const uint32_t *)uid, right = ((const struct store_entry *)file)->uid;
    return (left > right) - (left < right);
}

static struct store_entry *file_of(const struct index *index, uint32_t uid)
{
    return bsearch(&uid, index->files, index->file_count, sizeof *index->files, compare_with_file);
}

/* Drops the summaries of models that are gone or have changed, and marks the files that keep
 * theirs.
 */
static void drop_stale(struct index *index, bool *current)
{
    size_t kept = 0;
    for (size_t i = 0; i < index->count; i++) {
        const struct store_entry *file = file_of(index, index->summaries[i].uid);
        if (!file || file->stamp != index->summaries[i].stamp)
            continue;
        current[file - index->files] = true;
        if (kept < i)
            index->summaries[kept] = index->summaries[i];
        kept++;
    }
    index->changes += index->count - kept;
    index->count = kept;
    for (struct summary *summary = index->summaries; summary < index->summaries + kept; summary++) {
        if (summary->lookalike >= INDEX_NOT_COMPARED)
            continue;
        const struct store_entry *other = file_of(index, summary->lookalike);
        if (!other || !current[other - index->files])
            summary->lookalike = INDEX_NOT_COMPARED;
    }
}

/* Merges in the summaries of the other files. */
static void add_missing(struct index *index, const bool *current, size_t missing)
{
    struct summary *old = index->summaries;
    struct summary *merged = allocate(index->count + missing * LOOKS_MAX, sizeof *merged);
    struct model *model = allocate(1, sizeof *model);
    size_t taken = 0, count = 0;
    for (size_t i = 0; i < index->file_count; i++) {
        const struct store_entry *file = &index->files[i];
        while (taken < index->count && old[taken].uid == file->uid)
            merged[count++] = old[taken++];
        if (current[i] || !store_read_model(index->folder, file->uid, model, &(struct error){0}))
            continue;
        job_allow_seconds(0);
        index_summarise(model, merged + count);
        for (uint32_t k = 0; k < model->look_count; k++)
            merged[count++].stamp = file->stamp;
        index->changes += model->look_count;
    }
    free(model);
    free(old);
    index->summaries = merged;
    index->count = count;
}

void index_open(struct index *index, const char *folder)
{
    lock_and_load(index, folder);
    index->files = store_list(folder, &index->file_count);
    bool *current = allocate(index->file_count, sizeof *current);
    drop_stale(index, current);
    size_t missing = 0;
    for (size_t i = 0; i < index->file_count; i++)
        missing += !current[i];
    if (missing > 0)
        add_missing(index, current, missing);
    free(current);
}

void index_close(struct index *index, size_t unsaved)
{
    if (index->lock >= 0 && index->changes > unsaved)
        save(index, &(struct error){0});
    if (index->lock >= 0)
        close(index->lock);
    free(index->summaries);
    free(index->files);
}

bool index_forget(const char *folder, uid_t uid, struct error *error)
{
    struct index index;
    lock_and_load(&index, folder);
    size_t kept = 0;
    for (size_t i = 0; i < index.count; i++)
        if (index.summaries[i].uid != uid)
            index.summaries[kept++] = index.summaries[i];
    index.count = kept;
    bool saved = store_delete(folder, STORE_EVERYONE, "index.new", error) && save(&index, error);
    index_close(&index, 0);
    return saved;
}
