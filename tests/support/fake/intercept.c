#include "tests/support/fake/intercept.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "tests/support/testing.h"

enum { EXPOSURE_MICROSECONDS = 50000 };

static int listener = -1;
static int (*answer_call)(const struct intercepted *call);

bool intercept_read(const struct intercepted *call, const void *from, void *to, size_t size)
{
    return process_vm_readv(call->pid, &(struct iovec){to, size}, 1,
                            &(struct iovec){(void *)from, size}, 1, 0) == (ssize_t)size;
}

bool intercept_write(const struct intercepted *call, const void *from, void *to, size_t size)
{
    return process_vm_writev(call->pid, &(struct iovec){(void *)from, size}, 1,
                             &(struct iovec){to, size}, 1, 0) == (ssize_t)size;
}

int intercept_give(const struct intercepted *call, int fd, int number)
{
    struct seccomp_notif_addfd gift = {
        .id = call->id,
        .flags = number < 0 ? 0U : (uint32_t)SECCOMP_ADDFD_FLAG_SETFD,
        .srcfd = (uint32_t)fd,
        .newfd = number < 0 ? 0 : (uint32_t)number,
        .newfd_flags = O_CLOEXEC,
    };
    return ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
}

static int answer_notification(const struct seccomp_notif *notification)
{
    static _Alignas(max_align_t) char copy[_IOC_SIZEMASK];
    struct intercepted call = {
        .pid = (pid_t)notification->pid,
        .fd = (int)notification->data.args[0],
        .request = (uint32_t)notification->data.args[1],
        .argument = copy,
        .id = notification->id,
    };
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in another process */
    void *theirs = (void *)(uintptr_t)notification->data.args[2];
    size_t size = _IOC_SIZE(call.request);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", call.pid, call.fd);
    if (stat(path, &call.file) != 0 || !intercept_read(&call, theirs, copy, size))
        return -EFAULT;
    int result = answer_call(&call);
    if (result >= 0 && (_IOC_DIR(call.request) & _IOC_READ))
        intercept_write(&call, copy, theirs, size);
    return result;
}

static void *answer_all(void *unused)
{
    for (;;) {
        struct seccomp_notif notification = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notification) != 0)
            continue; /* the caller was killed */
        struct seccomp_notif_resp response = {.id = notification.id};
        if (notification.data.nr == SCMP_SYS(mmap)) {
            usleep(EXPOSURE_MICROSECONDS);
            response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        } else {
            int result = answer_notification(&notification);
            response.val = result < 0 ? 0 : result;
            response.error = result < 0 ? result : 0;
        }
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    }
    return unused;
}

void intercept_start(int (*answer)(const struct intercepted *call))
{
    if (listener >= 0)
        return;
    answer_call = answer;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    for (const char *type = "Vu"; *type; type++)
        assert_int_equal(
            seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(ioctl), 1,
                             SCMP_A1(SCMP_CMP_MASKED_EQ, _IOC_TYPEMASK << _IOC_TYPESHIFT,
                                     (scmp_datum_t)*type << _IOC_TYPESHIFT)),
            0);
    /* libcamera's virtual pipeline maps a buffer write-only for each frame, and is slowed down
     * there: libcamerasrc 0.4 aborts if a frame is ready before it has noted its request. */
    assert_int_equal(seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(mmap), 1,
                                      SCMP_A2(SCMP_CMP_EQ, PROT_WRITE)),
                     0);
    assert_int_equal(seccomp_load(filter), 0);
    listener = seccomp_notify_fd(filter);
    seccomp_release(filter);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, answer_all, NULL), 0);
    pthread_detach(thread);
}
