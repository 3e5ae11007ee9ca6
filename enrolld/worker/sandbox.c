#include "enrolld/worker/sandbox.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/videodev2.h>
#include <seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/memory.h"

#ifdef __SANITIZE_ADDRESS__
#define ADDRESS_SPACE_MAX RLIM_INFINITY /* its shadow memory takes terabytes */
#else
#define ADDRESS_SPACE_MAX (1280UL << 20) /* OpenBLAS's buffers and the largest photo */
#endif

/* Anything that is not in these tables kills the worker. */
static const int allowed_calls[] = {
    /* The service's socket, and the descriptors that come through it. */
    SCMP_SYS(recvmsg),
    SCMP_SYS(sendmsg),
    SCMP_SYS(poll),
    SCMP_SYS(ppoll),
    SCMP_SYS(read),
    SCMP_SYS(pread64),
    SCMP_SYS(lseek),

    SCMP_SYS(close),
    /* Memory. mmap has a rule of its own. */
    SCMP_SYS(brk),
    SCMP_SYS(munmap),
    SCMP_SYS(mremap),
    SCMP_SYS(madvise),
    SCMP_SYS(mbind),
    /* The C library's own needs. */
    SCMP_SYS(clock_gettime),
    SCMP_SYS(futex),
    SCMP_SYS(rt_sigprocmask),
    SCMP_SYS(sigaltstack),
    SCMP_SYS(restart_syscall),
    SCMP_SYS(exit_group),
};

/* On the camera alone. None of them sets a control, let alone a vendor's. */
static const unsigned long allowed_ioctls[] = {
    VIDIOC_DQBUF, VIDIOC_QBUF, VIDIOC_QUERYBUF, VIDIOC_STREAMOFF, VIDIOC_STREAMON,
};

/* Libraries try these and can do without: there is no file system, and no log to write to. */
static const int refused_calls[] = {
    SCMP_SYS(openat), SCMP_SYS(fstat),  SCMP_SYS(newfstatat), SCMP_SYS(statx),
    SCMP_SYS(write),  SCMP_SYS(writev), SCMP_SYS(sysinfo),
};

static bool limit(int resource, rlim_t most)
{
    struct rlimit now;
    if (getrlimit(resource, &now) != 0)
        return false;
    now.rlim_cur = now.rlim_max = most < now.rlim_max ? most : now.rlim_max;
    return setrlimit(resource, &now) == 0;
}

static bool become(uid_t uid, gid_t gid)
{
    errno = EINVAL;
    return uid != 0 && gid != 0 && setgroups(0, NULL) == 0 && setresgid(gid, gid, gid) == 0 &&
           setresuid(uid, uid, uid) == 0;
}

/* A change of uid does this too, but not under securebits, nor for ambient capabilities. */
static bool drop_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0;
}

bool sandbox_drop_privileges(uid_t uid, gid_t gid, double seconds, struct error *error)
{
    if (geteuid() == 0 && !become(uid, gid))
        return FAIL(error, "the worker cannot become uid %u: %m", uid);
    /* After the change of uid, which resets the first two. */
    bool confined = prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
                    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities() &&
                    limit(RLIMIT_AS, ADDRESS_SPACE_MAX) &&
                    limit(RLIMIT_CPU, (rlim_t)(seconds > 0 ? seconds : 0) + 2) &&
                    limit(RLIMIT_CORE, 0) && limit(RLIMIT_NPROC, 0) && limit(RLIMIT_NOFILE, 32);
    return confined || FAIL(error, "the worker cannot limit itself: %m");
}

static int add_rules(scmp_filter_ctx filter, int camera)
{
    int result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 1,
                                  SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0));
    for (size_t i = 0; !result && i < COUNT_OF(allowed_calls); i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed_calls[i], 0);
    for (size_t i = 0; !result && i < COUNT_OF(refused_calls); i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), refused_calls[i], 0);
    for (size_t i = 0; !result && camera >= 0 && i < COUNT_OF(allowed_ioctls); i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(ioctl), 2,
                                  SCMP_A0(SCMP_CMP_MASKED_EQ, UINT32_MAX, (scmp_datum_t)camera),
                                  SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, allowed_ioctls[i]));
    return result;
}

bool sandbox_seal(int camera, struct error *error)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    int result = filter ? add_rules(filter, camera) : -ENOSYS;
    if (!result)
        result = seccomp_load(filter);
    seccomp_release(filter);
    return !result || FAIL(error, "the worker cannot seal its sandbox: %s", strerror(-result));
}
