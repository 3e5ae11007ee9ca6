/* render: makes the frames that a camera would see of photos, for the demo, the tests and the
 * nod's figures. The same arguments always give the same frames. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"
#include "tools/render/montage.h"

static const char usage[] =
    "usage: render -o FOLDER [OPTION...] SCENE PHOTO...\n"
    "  -c mask|sunglasses  paint it on each face\n"
    "  -g, -d, -t          grey; dim and noisy; tinted\n"
    "  -b, -q TURNS        a black frame after each; turned by quarters\n"
    "  -r RATE, -s SEED    frames a second (15); the seed (1)\n"
    "Scenes of one photo: nod flat rolled folded cone pleated wavy flexed holes\n"
    "Of several: as-is cuts fades\n"
    "Of a photo and then the frames of a head: beside swapped slid worn";

enum kind { KIND_MOVING, KIND_AS_IS, KIND_CUTS, KIND_FADES, KIND_DECOY };

static const struct scene {
    const char *name;
    enum kind kind;
    struct moving moving;
    enum decoy decoy;
} scenes[] = {
    {"nod", .moving = {.shape = SHAPE_HEAD}},
    {"flat", .moving = {.shape = SHAPE_FLAT}},
    {"rolled", .moving = {.shape = SHAPE_ROLLED}},
    {"folded", .moving = {.shape = SHAPE_FOLDED}},
    {"cone", .moving = {.shape = SHAPE_CONE}},
    {"pleated", .moving = {.shape = SHAPE_PLEATED}},
    {"wavy", .moving = {.shape = SHAPE_WAVY}},
    {"flexed", .moving = {.shape = SHAPE_ROLLED, .flexed = true}},
    {"holes", .moving = {.shape = SHAPE_ROLLED, .eye_holes = true}},
    {"as-is", .kind = KIND_AS_IS},
    {"cuts", .kind = KIND_CUTS},
    {"fades", .kind = KIND_FADES},
    {"beside", KIND_DECOY, .decoy = DECOY_BESIDE},
    {"swapped", KIND_DECOY, .decoy = DECOY_CUT},
    {"slid", KIND_DECOY, .decoy = DECOY_SLID},
    {"worn", KIND_DECOY, .decoy = DECOY_WORN},
};

struct request {
    struct scene scene;
    struct recorder recorder;
    enum cover cover;
    char **paths;
    size_t count;
};

static int number(const char *text, int least, int most)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || end == text || value < least || value > most)
        errx(2, "%s is not a number from %d to %d", text, least, most);
    return (int)value;
}

static struct request parse(int argc, char **argv)
{
    struct request request = {.recorder.random = {1}};
    struct recorder *recorder = &request.recorder;
    int rate = 15, cover = COVER_BARE;
    for (int option; (option = getopt(argc, argv, "o:c:gdtbq:r:s:")) != -1;) {
        recorder->grey |= option == 'g';
        recorder->dim |= option == 'd';
        recorder->tinted |= option == 't';
        recorder->strobe |= option == 'b';
        if (option == 'o')
            recorder->folder = optarg;
        else if (option == 'c')
            cover = text_index(optarg, cover_names, COVER_COUNT);
        else if (option == 'q')
            recorder->turns = number(optarg, 0, 3);
        else if (option == 'r')
            rate = number(optarg, 1, 240);
        else if (option == 's')
            recorder->random.state = (uint64_t)number(optarg, 0, INT32_MAX);
        if (option == '?' || cover < 0)
            errx(2, "%s", usage);
    }
    for (size_t i = 0; i < COUNT_OF(scenes) && argc - optind >= 2; i++)
        if (strcmp(argv[optind], scenes[i].name) == 0)
            request.scene = scenes[i];
    if (!request.scene.name || !recorder->folder)
        errx(2, "%s", usage);
    request.scene.moving.rate = rate;
    request.cover = (enum cover)cover;
    request.paths = argv + optind + 1;
    request.count = (size_t)(argc - optind - 1);
    return request;
}

static void load(const struct request *request, struct still *stills)
{
    enum kind kind = request->scene.kind;
    struct error error;
    struct face_finder *finder = still_open_finder(&error);
    if (!finder)
        errx(1, "%s", error.text);
    bool find_faces = kind != KIND_AS_IS || request->cover != COVER_BARE;
    for (size_t i = 0; i < request->count; i++) {
        if (!still_load(&stills[i], find_faces ? finder : NULL, request->paths[i], request->cover,
                        request->recorder.random.state, &error))
            errx(1, "%s", error.text);
        bool is_frame = kind == KIND_AS_IS || (kind == KIND_DECOY && i > 0);
        if (!is_frame && !still_has_face(&stills[i]))
            errx(1, "%s shows no face", request->paths[i]);
    }
    face_close(finder);
}

int main(int argc, char **argv)
{
    struct request request = parse(argc, argv);
    const struct scene *scene = &request.scene;
    struct recorder *recorder = &request.recorder;
    struct still *stills = allocate(request.count, sizeof *stills);
    load(&request, stills);
    if (scene->kind == KIND_MOVING)
        render_moving(stills, scene->moving, recorder);
    else if (scene->kind == KIND_DECOY)
        render_decoy(stills, stills + 1, request.count - 1, scene->decoy, recorder);
    else if (scene->kind != KIND_AS_IS)
        render_slides(stills, request.count, scene->kind == KIND_FADES, scene->moving.rate,
                      recorder);
    for (size_t i = 0; i < request.count; i++) {
        if (scene->kind == KIND_AS_IS)
            recorder_add(recorder, stills[i].image);
        else
            image_free(&stills[i].image);
    }
    free(stills);
    if (recorder->failed)
        errx(1, "%s", recorder->error.text);
    return 0;
}
