#include "cli/guide.h"

#include <stdio.h>

#include "cli/screen.h"

enum { BAR_CELLS = 20 };

static const char *hint_for(const struct guide *guide, const struct frame_event *frame)
{
    static const char *const for_flaw[FLAW_COUNT] = {
        [FLAW_SMALL] = "Come closer",
        [FLAW_DARK] = "More light",
        [FLAW_BRIGHT] = "Less light",
        [FLAW_COVERED] = "Uncover your face",
        [FLAW_BLURRED] = "Hold still, or wipe the lens",
        [FLAW_NOISY] = "More light",
        [FLAW_UNCLEAR] = "Face the camera",
        [FLAW_TWO_FACES] = "One face at a time",
    };
    if (frame->nod)
        return "Now nod, as at a login";
    if (frame->sight == SIGHT_DARK)
        return "More light";
    if (frame->sight == SIGHT_HIDDEN)
        return "Uncover your eyes";
    if (frame->sight != SIGHT_USABLE)
        return "Look at the camera";
    if (!frame->unfit)
        return frame->repeated ? "Turn your head a little" : "Good";
    if (guide->masked && frame->cover != COVER_MASK)
        return "Put your mask on";
    if (for_flaw[frame->flaw])
        return for_flaw[frame->flaw];
    return guide->masked ? "Face the camera" : for_flaw[FLAW_COVERED];
}

static void draw(const struct frame_event *frame, const char *hint)
{
    struct panel panel = {.count = PANEL_ROWS / 3};
    if (frame->nod)
        panel_add(&panel, "Practice nod");
    else
        panel_add(&panel, "Sample %u of %u", frame->progress, frame->goal);
    float share = frame->nod ? frame->depth : (float)frame->progress / (float)frame->goal;
    panel_add(&panel, "%s", bar_of(share, BAR_CELLS).text);
    panel.count++;
    panel_add(&panel, "%s", hint);
    bool seen = frame->sight == SIGHT_USABLE || frame->sight == SIGHT_FOLLOWED;
    screen_draw(&frame->preview, seen && !frame->unfit, &panel);
}

void guide_show(struct guide *guide, const struct frame_event *frame)
{
    const char *hint = hint_for(guide, frame);
    if (screen_is_strobe(frame))
        return;
    if (guide->live)
        draw(frame, hint);
    else if (!frame->nod && frame->progress != guide->samples)
        printf("Sample %u of %u\n", frame->progress, frame->goal);
    else if (hint != guide->hint)
        puts(hint);
    fflush(stdout);
    guide->samples = frame->progress;
    guide->hint = hint;
}
