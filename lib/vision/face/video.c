#include "vision/face/video.h"

#include "core/attempt.h"
#include "core/nod.h"

enum { DESCRIPTION_INTERVAL = 6 }; /* frames, while a nod is awaited */

void video_free(struct video *video)
{
    track_free(video->track);
    *video = (struct video){.last_number = video->last_number};
}

bool video_follow(struct video *video, const struct image *frame, bool nod,
                  struct sighting *sighting)
{
    *sighting = (struct sighting){.sight = SIGHT_DARK};
    if (!video->track)
        video->track = track_new();
    video->following = track_follow(video->track, frame);
    if (!nod || video->following != FOLLOWING_FACE)
        return !nod || video->following == FOLLOWING_NOBODY;

    *sighting = (struct sighting){.sight = SIGHT_FOLLOWED,
                                  .cover = video->cover,
                                  .turns = video->turns,
                                  .box = video->box,
                                  .track = video->number};
    track_measure(video->track, sighting);
    video->depth = sighting->depth;
    video->travel = sighting->travel;
    /* The frame that shows the nod must itself match, and may have to begin a run. */
    if (nod_progress(sighting) >= 1)
        video->owed = ATTEMPT_RUN;
    return video->owed > 0 || ++video->undescribed >= DESCRIPTION_INTERVAL;
}

uint32_t video_track_number(struct video *video, struct affine pose)
{
    if (video->following == FOLLOWING_UNLIT)
        return 0;
    return track_is_at(video->track, pose) ? video->number : ++video->last_number;
}

void video_note(struct video *video, const struct image *frame, struct affine pose, bool nod,
                struct sighting *sighting)
{
    if (!sighting->track || sighting->sight == SIGHT_DARK || sighting->sight == SIGHT_NO_FACE)
        return;
    bool averaging = sighting->sight == SIGHT_FOLLOWED;
    if (sighting->track != video->number) {
        track_end(video->track);
        video->owed = ATTEMPT_RUN;
    }
    if (averaging)
        sighting->cover = video->cover;
    /* Depth is measured differently under each cover. */
    if (sighting->track == video->number && sighting->cover == video->cover) {
        sighting->depth = video->depth;
        sighting->travel = video->travel;
    }
    video->number = sighting->track;
    video->cover = sighting->cover;
    video->turns = sighting->turns;
    video->box = sighting->box;
    video->owed -= video->owed > 0 && !averaging;
    video->undescribed = averaging ? DESCRIPTION_INTERVAL : 0;
    /* Without the nod only an average needs the face followed. */
    if (nod || averaging)
        track_anchor(video->track, frame, pose);
}
