#include "vision/face/photo.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/helper.h"
#include "common/base/memory.h"
#include "vision/face/photo_crop.h"
#include "vision/net/net.h"

enum { LOGIT_PRINT = 0, LOGIT_LIVE, LOGIT_SCREEN, LOGIT_COUNT };

/* The score when a network gives no answer: far below any threshold. */
static const float no_answer = -100;

static const struct {
    const char *file;
    float reach;  /* the crop's size, in faces */
    float weight; /* the near one tells prints from faces better */
} judges[] = {{NET_PHOTO_NEAR, 2.7F, 2 / 3.0F}, {NET_PHOTO_FAR, 4.0F, 1 / 3.0F}};

struct photo_check {
    struct net *nets[COUNT_OF(judges)];
};

bool photo_check_is_present(const struct network_files *files)
{
    bool present = true;
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        present = present && network_files_has(files, judges[i].file);
    return present;
}

struct photo_check *photo_check_open(const struct network_files *files, struct error *error)
{
    struct photo_check *check = allocate(1, sizeof *check);
    for (size_t i = 0; i < COUNT_OF(judges); i++) {
        check->nets[i] = net_load(files, judges[i].file, error);
        if (!check->nets[i]) {
            photo_check_close(check);
            return NULL;
        }
    }
    return check;
}

void photo_check_close(struct photo_check *check)
{
    for (size_t i = 0; check && i < COUNT_OF(judges) && check->nets[i]; i++)
        net_close(check->nets[i]);
    free(check);
}

void photo_check_warm(struct photo_check *check)
{
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        net_warm(check->nets[i]);
}

static float live_odds(struct net *net, const struct image *crop)
{
    if (!net_run(net, crop->pixels, crop->width, crop->height))
        return no_answer;
    struct tensor logits = net_output(net, 0);
    if (logits.height * logits.width * logits.channels != LOGIT_COUNT)
        return no_answer;
    float print = logits.values[LOGIT_PRINT], screen = logits.values[LOGIT_SCREEN];
    return logits.values[LOGIT_LIVE] - fmaxf(print, screen) - log1pf(expf(-fabsf(print - screen)));
}

struct judging {
    struct photo_check *check;
    const struct image *frame;
    struct box box;
    float *odds;
};

static void judge(const void *context, int i)
{
    _Static_assert(COUNT_OF(judges) == 2, "a judge for each half of the job");
    const struct judging *job = context;
    struct image crop = photo_crop(job->frame, job->box, judges[i].reach);
    job->odds[i] = live_odds(job->check->nets[i], &crop);
    image_free(&crop);
}

float photo_check_score(struct photo_check *check, const struct image *frame, struct box box)
{
    float odds[COUNT_OF(judges)], sum = 0;
    helper_share(judge, &(struct judging){check, frame, box, odds});
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        sum += judges[i].weight * odds[i];
    return sum;
}
