#include "tests/system/kernel/narrow.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SYSCALL_WORDS = 6, PADDED_BYTES_PER_PIXEL = 4 };

static long (*real_syscall)(long, ...);

__attribute__((constructor)) static void find_real_syscall(void)
{
    real_syscall = dlsym(RTLD_NEXT, "syscall");
}

static uint32_t control(int fd, uint32_t id)
{
    struct v4l2_control setting = {.id = id};
    return real_syscall(SYS_ioctl, fd, VIDIOC_G_CTRL, &setting) == 0 ? (uint32_t)setting.value : 0;
}

static long narrowed_ioctl(int fd, uint32_t request, void *argument)
{
    struct v4l2_fmtdesc *offer = argument;
    if (request == VIDIOC_ENUM_FMT && control(fd, NARROW_FORMAT)) {
        offer->pixelformat = control(fd, NARROW_FORMAT);
        errno = EINVAL;
        return offer->index == 0 ? 0 : -1;
    }
    struct v4l2_format *format = argument;
    if (request == VIDIOC_S_FMT && control(fd, NARROW_PADDING))
        format->fmt.pix.bytesperline = PADDED_BYTES_PER_PIXEL * format->fmt.pix.width;
    return real_syscall(SYS_ioctl, fd, (unsigned long)request, argument);
}

/* libv4l2 makes its ioctls this way. */
__attribute__((visibility("default"))) long syscall(long sysno, ...)
{
    va_list list;
    va_start(list, sysno);
    void *words[SYSCALL_WORDS];
    for (int i = 0; i < SYSCALL_WORDS; i++)
        words[i] = va_arg(list, void *);
    va_end(list);
    if (!real_syscall) /* another library's constructor has come first */
        find_real_syscall();
    if (sysno == SYS_ioctl)
        return narrowed_ioctl((int)(intptr_t)words[0], (uint32_t)(uintptr_t)words[1], words[2]);
    return real_syscall(sysno, words[0], words[1], words[2], words[3], words[4], words[5]);
}

__attribute__((visibility("default"))) int ioctl(int fd, unsigned long request, ...)
{
    va_list list;
    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    return (int)syscall(SYS_ioctl, fd, request, argument);
}
