/* webcam FOLDER COMMAND...
 * Runs the command, as root, on a computer whose one camera is the tests' V4L2 driver. It plays
 * FOLDER/0.jpg, 1.jpg and so on, round and round, as 640x480 MJPEG at 30 frames a second. When each
 * frame is due, by the monotonic clock, replaces the text of FOLDER/due.
 *
 * This file stands in for the tests' sensor.c, which would encode frames while it is timed. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "tests/support/fake/computer.h"
#include "tests/support/fake/sensor.h"
#include "tests/support/rig.h"

enum { FRAMES_PER_SECOND = 30, FRAME_BYTES_MAX = 1 << 20 };

static const char *folder;
static unsigned first_frame; /* of this time round */
static int due_file;

static void send_frame(struct webcam *webcam)
{
    struct error error;
    struct bytes frame;
    if (access(path_of("%s/%u.jpg", folder, webcam->frames_shot - first_frame), F_OK) != 0)
        first_frame = webcam->frames_shot;
    frame.data = file_load(path_of("%s/%u.jpg", folder, webcam->frames_shot - first_frame),
                           FRAME_BYTES_MAX, &frame.size, &error);
    if (!frame.data)
        errx(2, "%s", error.text);
    webcam_send(webcam, frame, 0);
    free(frame.data);
    lseek(due_file, 0, SEEK_SET);
    dprintf(due_file, "%20.6f",
            webcam->started_at + (webcam->frames_shot + 1.0) / FRAMES_PER_SECOND);
}

double sensor_catch_up(struct webcam *webcam)
{
    double due = (clock_now() - webcam->started_at) * FRAMES_PER_SECOND;
    for (; webcam->frames_shot < (unsigned)due; webcam->frames_shot++)
        send_frame(webcam);
    return (webcam->frames_shot + 1 - due) / FRAMES_PER_SECOND;
}

void sensor_reset(struct webcam *webcam)
{
    webcam->frames_shot = first_frame = 0;
    webcam->started_at = clock_now();
}

int main(int argc, char **argv)
{
    if (argc < 3 || geteuid() != 0)
        errx(2, "usage, as root: webcam FOLDER COMMAND...");
    folder = argv[1];
    due_file = open(path_of("%s/due", folder), O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    computer_up(&(void *){NULL});
    rig_stop(); /* the command has a service of its own */
    computer_add(0, (struct webcam){.modes = {{V4L2_PIX_FMT_MJPEG, 640, 480, FRAMES_PER_SECOND}}})
        ->scene_count = 1;
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        err(2, "%s", argv[2]);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
}
