#include "eval/identifier.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "eval/progress.h"
#include "face/face.h"
#include "match/match.h"
#include "match/samples.h"

enum { PROBES_A_STEP = 100 };

/* Someone of whom a face was found. */
struct member {
    int person; /* in the list */
    struct look *look;
    struct scorer *scorer;
};

struct identifier {
    int kind;
    struct member *members;
    size_t member_count;
    struct classic *classic;    /* either this */
    struct face_finder *finder; /* or this, and the members' looks */
};

const char *identifier_name(int kind)
{
    return kind == IDENTIFIER_NETWORK ? "network" : method_names[kind];
}

static void enrol_classic(struct identifier *identifier, const struct face_set *set, size_t person)
{
    struct image *faces = allocate(set->list.count, sizeof *faces);
    size_t count = 0;
    for (size_t i = 0; i < set->list.count; i++)
        if (set->list.photos[i].person_index == person && set->faces[i].pixels)
            faces[count++] = set->faces[i];
    if (count > 0) {
        classic_add_person(identifier->classic, faces, count);
        identifier->members[identifier->member_count++].person = (int)person;
    }
    free(faces);
}

struct identifier *identifier_new(int kind, const struct face_set *enrolled,
                                  const struct classic_options *options, struct error *error)
{
    size_t people = enrolled->list.people_count;
    struct identifier *identifier = allocate(1, sizeof *identifier);
    identifier->kind = kind;
    identifier->members = allocate(people, sizeof *identifier->members);
    if (kind == IDENTIFIER_NETWORK)
        error_set(error, "the network matcher is not in this build");
    else
        identifier->classic = classic_new((enum classic_method)kind, options);
    bool ready = identifier->classic || identifier->finder;
    for (size_t person = 0; ready && person < people; person++) {
        progress_show(identifier_name(kind), person, people);
        if (identifier->classic)
            enrol_classic(identifier, enrolled, person);
    }
    ready = ready && (!identifier->classic || classic_learn(identifier->classic, error));
    progress_show(identifier_name(kind), people, people);
    if (ready)
        return identifier;
    identifier_free(identifier);
    return NULL;
}

void identifier_free(struct identifier *identifier)
{
    if (!identifier)
        return;
    classic_free(identifier->classic);
    free(identifier->members);
    free(identifier);
}

static void run_classic(struct identifier *identifier, const struct trial *trial, size_t first,
                        size_t end, int *named)
{
    struct image faces[PROBES_A_STEP];
    size_t probes[PROBES_A_STEP], count = 0;
    int members[PROBES_A_STEP];
    for (size_t probe = first; probe < end; probe++) {
        if (trial->probes->faces[probe].pixels) {
            probes[count] = probe;
            faces[count++] = trial_face(trial, probe);
        }
    }
    if (count > 0)
        classic_identify(identifier->classic, faces, count, members);
    for (size_t i = 0; i < count; i++) {
        named[probes[i]] = identifier->members[members[i]].person;
        image_free(&faces[i]);
    }
}

bool identifier_run(struct identifier *identifier, const struct trial *trial, int *named,
                    struct error *error)
{
    size_t count = trial->probes->list.count;
    for (size_t probe = 0; probe < count; probe++)
        named[probe] = NOBODY;
    (void)error;
    bool ran = true;
    for (size_t first = 0; ran && first < count; first += PROBES_A_STEP) {
        size_t end = count - first < PROBES_A_STEP ? count : first + PROBES_A_STEP;
        progress_show(identifier_name(identifier->kind), first, count);
        if (identifier->classic)
            run_classic(identifier, trial, first, end, named);
    }
    progress_show(identifier_name(identifier->kind), count, count);
    return ran;
}

bool identifier_can_explain(int kind)
{
    return kind != IDENTIFIER_NETWORK && classic_can_explain((enum classic_method)kind);
}

struct explanation identifier_explain(struct identifier *identifier, const struct image *face)
{
    return classic_explain(identifier->classic, face);
}
