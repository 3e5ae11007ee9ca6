#include "vision/cascade/group.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"

/* How far edges may differ within a cluster, as a share of the window's side. */
static const double tolerance = 0.2;

/* A cluster with fewer votes gives way to any that holds it. */
enum { FIRM_VOTES = 3 };

static bool are_alike(const struct detection *a, const struct detection *b)
{
    const struct detection *smaller = a->width < b->width ? a : b;
    double slack = tolerance * (smaller->width + smaller->height) / 2;
    return abs(a->x - b->x) <= slack && abs(a->y - b->y) <= slack &&
           abs(a->x + a->width - b->x - b->width) <= slack &&
           abs(a->y + a->height - b->y - b->height) <= slack;
}

static int mean(int sum, int count)
{
    return (int)lrintf((float)sum * (1 / (float)count));
}

/* Gathers at the front all that are linked to the first by a chain of alike windows. */
static struct detection take_cluster(struct detection *windows, size_t count)
{
    struct detection sum = {0};
    size_t gathered = 1;
    for (size_t member = 0; member < gathered; member++) {
        for (size_t other = gathered; other < count; other++) {
            struct detection window = windows[other];
            if (are_alike(&windows[member], &window)) {
                windows[other] = windows[gathered];
                windows[gathered++] = window;
            }
        }
        sum.x += windows[member].x;
        sum.y += windows[member].y;
        sum.width += windows[member].width;
        sum.height += windows[member].height;
    }
    int votes = (int)gathered;
    return (struct detection){mean(sum.x, votes), mean(sum.y, votes), mean(sum.width, votes),
                              mean(sum.height, votes), votes};
}

static bool gives_way(const struct detection *inner, const struct detection *outer)
{
    int across = (int)lrint(outer->width * tolerance), down = (int)lrint(outer->height * tolerance);
    return inner->x >= outer->x - across && inner->y >= outer->y - down &&
           inner->x + inner->width <= outer->x + outer->width + across &&
           inner->y + inner->height <= outer->y + outer->height + down &&
           (inner->votes < FIRM_VOTES || outer->votes > inner->votes);
}

size_t windows_group(struct detection *windows, size_t count, int least_votes)
{
    struct detection *clusters = allocate(count, sizeof *clusters);
    size_t cluster_count = 0;
    for (size_t first = 0; first < count;) {
        struct detection cluster = take_cluster(windows + first, count - first);
        first += (size_t)cluster.votes;
        if (cluster.votes >= least_votes)
            clusters[cluster_count++] = cluster;
    }
    size_t kept = 0;
    for (size_t i = 0; i < cluster_count; i++) {
        bool stands = true;
        for (size_t j = 0; j < cluster_count; j++)
            stands &= i == j || !gives_way(&clusters[i], &clusters[j]);
        if (stands)
            windows[kept++] = clusters[i];
    }
    free(clusters);
    return kept;
}
