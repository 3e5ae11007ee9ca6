#include "cli/add_all.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "cli/json.h"
#include "common/base/folder.h"
#include "common/base/memory.h"

/* Always the same, so that a second run finds the looks of the first. */
#define BULK_LABEL "photos"

enum { THREADS_MAX = 8 };

struct person {
    char *name;
    struct photo_paths photos;
    json_t *notes;
    struct answer answer;
};

struct bulk {
    struct call how;
    bool as_json;
    size_t count;
    struct person *people;
    atomic_size_t next;
    size_t finished; /* under the lock on stdout */
};

static void add_note(struct person *person, const char *path, const char *text)
{
    char *note = formatted("%s%s%s", path ? path : "", path ? ": " : "", text);
    json_array_append_new(person->notes, json_text(note));
    free(note);
}

static void on_event(const struct event *event, void *context)
{
    struct person *person = context;
    if (event->kind != EVENT_NOTE)
        return;
    bool about_photo = event->note.photo < person->photos.count;
    add_note(person, about_photo ? person->photos.paths[event->note.photo] : NULL,
             event->note.text);
}

/* Photos that cannot be opened are named, and taken out of the list. */
static void attach_photos(struct person *person, struct call *call)
{
    struct photo_paths *photos = &person->photos;
    for (size_t i = 0; i < photos->passed_over_count; i++)
        add_note(person, photos->passed_over[i], PHOTO_PASSED_OVER);
    size_t kept = 0;
    for (size_t i = 0; i < photos->count; i++) {
        struct error error;
        if (call_attach(call, photos->paths[i], &error)) {
            photos->paths[kept++] = photos->paths[i];
        } else {
            add_note(person, NULL, error.text);
            free(photos->paths[i]);
        }
    }
    photos->count = kept;
}

static const char *result_of(const struct person *person)
{
    return person->answer.outcome == OUTCOME_DONE        ? "enrolled"
           : person->answer.outcome == OUTCOME_UNCHANGED ? "unchanged"
                                                         : "failed";
}

static void print_person(struct bulk *bulk, const struct person *person)
{
    flockfile(stdout);
    FILE *stream = bulk->as_json ? stderr : stdout;
    fprintf(stream, "[%zu/%zu] %s: %s", ++bulk->finished, bulk->count, printable(person->name).text,
            result_of(person));
    if (person->answer.outcome != OUTCOME_DONE && person->answer.outcome != OUTCOME_UNCHANGED)
        fprintf(stream, ": %s", printable(person->answer.reason.text).text);
    fputc('\n', stream);
    for (size_t i = 0; !bulk->as_json && i < json_array_size(person->notes); i++)
        printf("    %s\n", json_string_value(json_array_get(person->notes, i)));
    fflush(stream);
    funlockfile(stdout);
}

static void *enrol_people(void *context)
{
    struct bulk *bulk = context;
    for (size_t i; (i = bulk->next++) < bulk->count;) {
        struct person *person = &bulk->people[i];
        struct call call = bulk->how;
        call.user = person->name;
        call.context = person;
        attach_photos(person, &call);
        if (call.descriptors.count > 0)
            person->answer = call_service(&call);
        else if (!person->answer.reason.text[0])
            error_set(&person->answer.reason, "there is no photo to read");
        print_person(bulk, person);
    }
    return NULL;
}

/* The service starts a worker for each request, so this uses every processor. */
static void enrol_in_parallel(struct bulk *bulk)
{
    cpu_set_t processors;
    int wanted = sched_getaffinity(0, sizeof processors, &processors) ? 1 : CPU_COUNT(&processors);
    pthread_t threads[THREADS_MAX];
    int started = 0;
    while (started + 1 < wanted && started + 1 < THREADS_MAX &&
           pthread_create(&threads[started], NULL, enrol_people, bulk) == 0)
        started++;
    enrol_people(bulk);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static int compare_people(const void *left, const void *right)
{
    return strverscmp(((const struct person *)left)->name, ((const struct person *)right)->name);
}

static struct person *add_person(struct bulk *bulk, const char *path, bool is_photo)
{
    struct person *person = &bulk->people[bulk->count++];
    person->name = formatted("%s", strrchr(path, '/') + 1);
    if (is_photo)
        *strrchr(person->name, '.') = '\0';
    person->notes = json_array();
    return person;
}

static void free_person(struct person *person)
{
    free(person->name);
    photo_paths_free(&person->photos);
    json_decref(person->notes);
}

/* alice.jpg, alice.png and alice/ are one person. */
static void join_namesakes(struct bulk *bulk)
{
    qsort(bulk->people, bulk->count, sizeof *bulk->people, compare_people);
    size_t kept = 0;
    for (struct person *person = bulk->people; person < bulk->people + bulk->count; person++) {
        struct person *last = kept > 0 ? &bulk->people[kept - 1] : NULL;
        if (!last || strcmp(last->name, person->name) != 0) {
            bulk->people[kept++] = *person;
            continue;
        }
        for (size_t i = 0; i < person->photos.count; i++)
            photo_paths_add(&last->photos, person->photos.paths[i]);
        free_person(person);
    }
    bulk->count = kept;
}

static bool find_people(struct bulk *bulk, const char *folder, struct error *error)
{
    struct photo_paths top = {0};
    bool listed = photo_paths_add_folder(&top, folder, error);
    bulk->people = allocate(top.count + top.passed_over_count, sizeof *bulk->people);
    for (size_t i = 0; i < top.passed_over_count; i++) {
        const char *path = top.passed_over[i];
        struct stat status;
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            struct person *person = add_person(bulk, path, false);
            photo_paths_add_folder(&person->photos, path, &person->answer.reason);
        } else {
            complain("%s: " PHOTO_PASSED_OVER, path);
        }
    }
    for (size_t i = 0; i < top.count; i++)
        photo_paths_add(&add_person(bulk, top.paths[i], true)->photos, top.paths[i]);
    photo_paths_free(&top);
    join_namesakes(bulk);
    return listed &&
           (bulk->count > 0 ||
            FAIL(error, "%s holds no sub-folder or photo that is named for a user", folder));
}

/* Having no camera is no failure: the looks may be meant for other machines. */
static struct answer bind_new_looks(const struct bulk *bulk)
{
    struct answer answer = call_service(
        &(struct call){.kind = REQUEST_REBIND, .unbound = true, .camera = bulk->how.camera});
    if (answer.outcome != OUTCOME_DONE && answer.outcome != OUTCOME_PARTLY_DONE)
        error_set(&answer.reason,
                  "The looks have no camera (%s). They admit nobody here until `sudo wmlrc rebind`",
                  answer.reason.text);
    return answer;
}

static int conclude(const struct bulk *bulk)
{
    size_t enrolled = 0, unchanged = 0;
    json_t *people = json_array();
    for (const struct person *person = bulk->people; person < bulk->people + bulk->count;
         person++) {
        enrolled += person->answer.outcome == OUTCOME_DONE;
        unchanged += person->answer.outcome == OUTCOME_UNCHANGED;
        json_array_append_new(people, json_pack("{so ss so sO}", "user", json_text(person->name),
                                                "result", result_of(person), "message",
                                                json_text(person->answer.reason.text), "notes",
                                                person->notes));
    }
    size_t failed = bulk->count - enrolled - unchanged;
    struct answer binding = {0};
    if (enrolled > 0)
        binding = bind_new_looks(bulk);
    if (bulk->as_json)
        json_print(json_pack("{sI sI sI sb sO}", "enrolled", (json_int_t)enrolled, "unchanged",
                             (json_int_t)unchanged, "failed", (json_int_t)failed, "bound",
                             binding.outcome == OUTCOME_DONE, "people", people));
    else
        printf("%zu enrolled, %zu unchanged, %zu failed.\n", enrolled, unchanged, failed);
    if (!bulk->as_json && enrolled > 0)
        printf("%s.\n", printable(binding.reason.text).text);
    json_decref(people);
    return failed > 0 ? EXIT_NO : EXIT_YES;
}

/* What would fail for everyone is said once. Only an administrator may list everyone. */
static bool may_enrol(struct error *error)
{
    struct answer answer = call_service(&(struct call){.kind = REQUEST_LIST});
    return answer.outcome == OUTCOME_DONE || FAIL(error, "%s", answer.reason.text);
}

int add_all(const char *folder, const struct call *how, bool as_json)
{
    struct bulk bulk = {.how = *how, .as_json = as_json};
    bulk.how.unbound = true;
    bulk.how.label = how->label ? how->label : BULK_LABEL;
    bulk.how.on_event = on_event;
    struct error error;
    int status = EXIT_TROUBLE;
    if (find_people(&bulk, folder, &error) && may_enrol(&error)) {
        enrol_in_parallel(&bulk);
        status = conclude(&bulk);
    } else {
        complain("%s", error.text);
    }
    for (size_t i = 0; i < bulk.count; i++)
        free_person(&bulk.people[i]);
    free(bulk.people);
    return status;
}
