#include "eval/identify/identifier.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "core/match.h"
#include "core/samples.h"
#include "eval/progress.h"
#include "vision/face/face.h"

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

static bool see(struct identifier *identifier, const struct trial *trial, size_t probe,
                struct sighting *sighting, struct error *error)
{
    struct image photo;
    if (!trial_photo(trial, probe, &photo, error))
        return false;
    face_see(identifier->finder, &photo, (struct face_options){0}, sighting);
    image_free(&photo);
    return true;
}

static bool enrol_network(struct identifier *identifier, const struct face_set *set, size_t person,
                          struct error *error)
{
    struct sighting *sightings = allocate(CANDIDATES_MAX, sizeof *sightings);
    size_t count = 0;
    bool read = true;
    for (size_t i = 0; read && i < set->list.count && count < CANDIDATES_MAX; i++) {
        if (set->list.photos[i].person_index != person)
            continue;
        read = see(identifier, &(struct trial){.probes = set}, i, &sightings[count], error);
        count += read && sightings[count].sight == SIGHT_USABLE;
    }
    if (count > 0) {
        struct look *look = allocate(1, sizeof *look);
        samples_keep(sightings, count, look);
        identifier->members[identifier->member_count++] =
            (struct member){(int)person, look, scorer_new(look)};
    }
    free(sightings);
    return read;
}

struct identifier *identifier_new(int kind, const struct face_set *enrolled,
                                  const struct classic_options *options, struct error *error)
{
    size_t people = enrolled->list.people_count;
    struct identifier *identifier = allocate(1, sizeof *identifier);
    identifier->kind = kind;
    identifier->members = allocate(people, sizeof *identifier->members);
    if (kind == IDENTIFIER_NETWORK)
        identifier->finder = face_open(MATCHER_NETWORK, file_program_folder(), false, error);
    else
        identifier->classic = classic_new((enum classic_method)kind, options);
    bool ready = identifier->classic || identifier->finder;
    for (size_t person = 0; ready && person < people; person++) {
        progress_show(identifier_name(kind), person, people);
        if (identifier->classic)
            enrol_classic(identifier, enrolled, person);
        else
            ready = enrol_network(identifier, enrolled, person, error);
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
    for (size_t i = 0; identifier->finder && i < identifier->member_count; i++) {
        scorer_free(identifier->members[i].scorer);
        free(identifier->members[i].look);
    }
    face_close(identifier->finder);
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

static int best_member(const struct identifier *identifier, const struct sighting *sighting)
{
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    int person = NOBODY;
    float best = -INFINITY;
    for (size_t i = 0; i < identifier->member_count; i++) {
        float score = scorer_score(identifier->members[i].scorer, &probe).value;
        if (score > best) {
            best = score;
            person = identifier->members[i].person;
        }
    }
    return person;
}

static bool run_network(struct identifier *identifier, const struct trial *trial, size_t first,
                        size_t end, int *named, struct error *error)
{
    for (size_t probe = first; probe < end; probe++) {
        struct sighting sighting;
        if (!see(identifier, trial, probe, &sighting, error))
            return false;
        if (sighting.sight == SIGHT_USABLE)
            named[probe] = best_member(identifier, &sighting);
    }
    return true;
}

bool identifier_run(struct identifier *identifier, const struct trial *trial, int *named,
                    struct error *error)
{
    size_t count = trial->probes->list.count;
    for (size_t probe = 0; probe < count; probe++)
        named[probe] = NOBODY;
    bool ran = true;
    for (size_t first = 0; ran && first < count; first += PROBES_A_STEP) {
        size_t end = count - first < PROBES_A_STEP ? count : first + PROBES_A_STEP;
        progress_show(identifier_name(identifier->kind), first, count);
        if (identifier->classic)
            run_classic(identifier, trial, first, end, named);
        else
            ran = run_network(identifier, trial, first, end, named, error);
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
