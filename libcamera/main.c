/* wmlrc-libcamera [ID]: runs one of libcamera's cameras for the worker, or without an id lists
 * them. libcamera has no C interface of its own, so this goes through its GStreamer element. */
#include <fnmatch.h>
#include <gst/gst.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/devices/libcamera.h"
#include "common/wire/packet.h"
#include "vision/camera/camera.h"
#include "vision/camera/feed.h"

/* Rows of this width need no padding. */
#define WIDTH 640

/* The camera keeps its own size: asked for less, libcamera's software processor crops the view. */
static const char pipeline_text[] =
    "libcamerasrc name=source ! videoconvertscale"
    " ! video/x-raw,format=RGB,pixel-aspect-ratio=1/1,width=" G_STRINGIFY(
        WIDTH) " ! appsink name=sink max-buffers=1 drop=true sync=false";

static const GstClockTime error_check_interval = 50 * GST_MSECOND;

/* Naming the plugins spares every login a scan of all that are installed. */
static bool load_plugins(struct error *error)
{
    static const char *const plugins[] = {"coreelements", "videoconvertscale", "app", "libcamera"};
    setenv("GST_REGISTRY_DISABLE", "yes", true);
    setenv("ORC_CODE", "backup", true);            /* the unit forbids code made at run time */
    setenv("LIBCAMERA_SOFTISP_MODE", "cpu", true); /* and allows no graphics card */
    gst_init(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(plugins); i++) {
        g_autofree char *path = g_strdup_printf(GSTREAMER_PLUGINS "/libgst%s.so", plugins[i]);
        g_autoptr(GstPlugin) plugin = gst_plugin_load_file(path, NULL);
        if (!plugin)
            return FAIL(
                error, "%s cannot be loaded; install GStreamer's base and libcamera plugins", path);
    }
    return true;
}

/* Such an id ends with the vendor and product. wmlrc reads those cameras by itself. */
static bool is_usb(const char *id)
{
    return fnmatch("*-[[:xdigit:]][[:xdigit:]][[:xdigit:]][[:xdigit:]]:????", id, 0) == 0;
}

static void list_cameras(struct libcamera_listing *listing)
{
    g_autoptr(GstDeviceProvider) provider =
        gst_device_provider_factory_get_by_name("libcameraprovider");
    GList *devices = provider ? gst_device_provider_get_devices(provider) : NULL;
    size_t count = 0;
    for (const GList *item = devices; item && count < DEVICES_MAX; item = item->next) {
        g_autofree char *id = gst_device_get_display_name(item->data);
        if (!is_usb(id))
            text_copy(listing->ids[count++], sizeof *listing->ids, id);
    }
    g_list_free_full(devices, gst_object_unref);
    error_set(&listing->error, "libcamera finds no camera on it; Intel's IPU6 needs libcamera 0.4, "
                               "its IPU7 0.6, and each a kernel with the sensor's driver");
}

/* Fills in the reply if the pipeline has reported an error. */
static bool has_failed(GstElement *pipeline, struct feed_reply *reply)
{
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR);
    if (!message)
        return false;
    g_autoptr(GError) cause = NULL;
    gst_message_parse_error(message, &cause, NULL);
    bool busy = g_error_matches(cause, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY);
    reply->status = busy ? CAMERA_BUSY : CAMERA_FAILED;
    error_set(&reply->error, "libcamera: %s", cause->message);
    return true;
}

/* The frame as a PPM file in memory, or -1. */
static int save_frame(GstSample *sample)
{
    GstBuffer *buffer = gst_sample_get_buffer(sample);
    GstMapInfo frame;
    if (!gst_buffer_map(buffer, &frame, GST_MAP_READ))
        return -1;
    int fd = memfd_create("frame", MFD_CLOEXEC);
    if (fd >= 0 && (dprintf(fd, "P6 %d %zu 255\n", WIDTH, frame.size / (3 * WIDTH)) < 0 ||
                    write(fd, frame.data, frame.size) != (ssize_t)frame.size)) {
        close(fd);
        fd = -1;
    }
    gst_buffer_unmap(buffer, &frame);
    return fd;
}

/* Waits for a frame and returns its file, or fills in the reply and returns -1. */
static int take_frame(GstElement *pipeline, struct feed_reply *reply)
{
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    g_autoptr(GstSample) sample = NULL;
    while (!sample) {
        if (has_failed(pipeline, reply))
            return -1;
        g_signal_emit_by_name(sink, "try-pull-sample", error_check_interval, &sample);
    }
    int fd = save_frame(sample);
    if (fd < 0) {
        reply->status = CAMERA_FAILED;
        error_set(&reply->error, "a frame cannot be copied: %m");
    }
    return fd;
}

static GstElement *start_camera(const char *id, struct error *error)
{
    g_autoptr(GError) cause = NULL;
    GstElement *pipeline =
        gst_parse_launch_full(pipeline_text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &cause);
    if (!pipeline) {
        error_set(error, "GStreamer: %s", cause->message);
        return NULL;
    }
    g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
    g_object_set(source, "camera-name", id, NULL);
    gst_element_set_state(pipeline, GST_STATE_PLAYING); /* a failure arrives on the bus */
    return pipeline;
}

/* The service kills us when the attempt ends, so nothing here needs a deadline. */
static void feed_worker(const char *id)
{
    struct feed_reply reply = {0};
    GstElement *pipeline = load_plugins(&reply.error) ? start_camera(id, &reply.error) : NULL;
    reply.status = pipeline ? CAMERA_OK : CAMERA_FAILED;
    char request;
    while (packet_receive(LIBCAMERA_SOCKET, &request, sizeof request, NULL, INFINITY)) {
        struct descriptors passed = {0};
        if (reply.status == CAMERA_OK && (passed.fds[0] = take_frame(pipeline, &reply)) >= 0)
            passed.count = 1;
        packet_send(LIBCAMERA_SOCKET, &reply, sizeof reply, &passed, INFINITY);
        descriptors_close(&passed);
    }
}

int main(int argc, char **argv)
{
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_NAME, LIBCAMERA_PROGRAM); /* older kernels name it after a descriptor */
    int type = 0;
    if (geteuid() == 0 ||
        getsockopt(LIBCAMERA_SOCKET, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0) {
        fputs(LIBCAMERA_PROGRAM " is started by wmlrc and enrolld, not by hand\n", stderr);
        return 2;
    }
    if (argc > 1) {
        feed_worker(argv[1]);
    } else {
        static struct libcamera_listing listing;
        if (load_plugins(&listing.error))
            list_cameras(&listing);
        packet_send(LIBCAMERA_SOCKET, &listing, sizeof listing, NULL, INFINITY);
    }
    _exit(0); /* libcamera's threads may still be running */
}
