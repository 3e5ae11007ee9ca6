#include "eval/identify/identifier.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/complain.h"
#include "common/base/memory.h"
#include "core/gallery.h"
#include "core/samples.h"
#include "eval/look_of.h"
#include "eval/progress.h"
#include "vision/face/face.h"

enum { PROBES_A_STEP = 100 };

/* Someone of whom a face was found. */
struct person {
    int index; /* in the list */
    struct look *look;
    struct gallery gallery;
};

struct identifier {
    int kind;
    struct person *people;
    size_t people_count;
    struct classic *classic;    /* either this */
    struct face_finder *finder; /* or this, and the people's looks */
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
        identifier->people[identifier->people_count++].index = (int)person;
    }
    free(faces);
}

static bool see(struct identifier *identifier, const struct occluded_set *probes, size_t probe,
                bool enrolling, struct sighting *sighting, struct error *error)
{
    struct image photo;
    if (!occluded_photo(probes, probe, &photo, error))
        return false;
    face_see(identifier->finder, &photo, (struct face_options){.enrolling = enrolling}, sighting);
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
        read =
            see(identifier, &(struct occluded_set){.set = set}, i, true, &sightings[count], error);
        count += read && sightings[count].sight == SIGHT_USABLE;
    }
    struct look *look = allocate(1, sizeof *look);
    if (look_of_sightings(sightings, count, look) > 0) {
        struct person *added = &identifier->people[identifier->people_count++];
        *added = (struct person){(int)person, look, {.policy = policy_default(LEVEL_STANDARD)}};
        gallery_add(&added->gallery, look);
    } else {
        free(look);
    }
    free(sightings);
    return read;
}

struct identifier *identifier_new(int kind, const struct face_set *enrolled,
                                  const struct classic_options *options, const char *networks,
                                  struct error *error)
{
    size_t people = enrolled->list.people_count;
    struct identifier *identifier = allocate(1, sizeof *identifier);
    identifier->kind = kind;
    identifier->people = allocate(people, sizeof *identifier->people);
    if (kind == IDENTIFIER_NETWORK)
        identifier->finder = face_open(MATCHER_NETWORK, networks, false, error);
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
    if (ready && identifier->finder && identifier->people_count < people)
        complain("the network finds no bare face of %zu people, and leaves them out",
                 people - identifier->people_count);
    if (ready)
        return identifier;
    identifier_free(identifier);
    return NULL;
}

void identifier_free(struct identifier *identifier)
{
    if (!identifier)
        return;
    for (size_t i = 0; identifier->finder && i < identifier->people_count; i++) {
        gallery_free(&identifier->people[i].gallery);
        free(identifier->people[i].look);
    }
    face_close(identifier->finder);
    classic_free(identifier->classic);
    free(identifier->people);
    free(identifier);
}

static void run_classic(struct identifier *identifier, const struct occluded_set *probes,
                        size_t first, size_t end, int *named)
{
    struct image faces[PROBES_A_STEP];
    size_t numbers[PROBES_A_STEP], count = 0;
    int people[PROBES_A_STEP];
    for (size_t probe = first; probe < end; probe++) {
        if (probes->set->faces[probe].pixels) {
            numbers[count] = probe;
            faces[count++] = occluded_face(probes, probe);
        }
    }
    if (count > 0)
        classic_identify(identifier->classic, faces, count, people);
    for (size_t i = 0; i < count; i++) {
        named[numbers[i]] = identifier->people[people[i]].index;
        image_free(&faces[i]);
    }
}

static int best_person(struct identifier *identifier, const struct sighting *sighting)
{
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    int person = NOBODY;
    float best = -INFINITY;
    for (size_t i = 0; i < identifier->people_count; i++) {
        struct comparison comparison = gallery_best(&identifier->people[i].gallery, &probe);
        if (comparison_margin(&comparison) > best) {
            best = comparison_margin(&comparison);
            person = identifier->people[i].index;
        }
    }
    return person;
}

static bool run_network(struct identifier *identifier, const struct occluded_set *probes,
                        size_t first, size_t end, int *named, struct error *error)
{
    for (size_t probe = first; probe < end; probe++) {
        struct sighting sighting;
        if (!see(identifier, probes, probe, false, &sighting, error))
            return false;
        if (sighting.sight == SIGHT_USABLE)
            named[probe] = best_person(identifier, &sighting);
    }
    return true;
}

bool identifier_run(struct identifier *identifier, const struct occluded_set *probes, int *named,
                    struct error *error)
{
    size_t count = probes->set->list.count;
    for (size_t probe = 0; probe < count; probe++)
        named[probe] = NOBODY;
    bool ran = true;
    for (size_t first = 0; ran && first < count; first += PROBES_A_STEP) {
        size_t end = count - first < PROBES_A_STEP ? count : first + PROBES_A_STEP;
        progress_show(identifier_name(identifier->kind), first, count);
        if (identifier->classic)
            run_classic(identifier, probes, first, end, named);
        else
            ran = run_network(identifier, probes, first, end, named, error);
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
