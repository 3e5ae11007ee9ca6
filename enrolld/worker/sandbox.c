#include "enrolld/worker/sandbox.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/videodev2.h>
#include <malloc.h>
#include <sched.h>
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
#define ADDRESS_SPACE_MAX (1280UL << 20) /* the largest photo */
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
    /* The C library's own needs. */
    SCMP_SYS(clock_gettime),
    SCMP_SYS(futex),
    SCMP_SYS(sched_yield),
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

/* The decoders of HEIC and AVIF cannot work without threads. These two tables, and the rules for
 * clone and mprotect, hold only for a worker that reads photos, never for a login's. */
static const int allowed_thread_calls[] = {
    SCMP_SYS(exit),   SCMP_SYS(set_robust_list), SCMP_SYS(rseq),
    SCMP_SYS(gettid), SCMP_SYS(rt_sigaction),
};
static const int refused_thread_calls[] = {
    SCMP_SYS(prctl),
    SCMP_SYS(sched_getaffinity),
};

enum { PROCESSORS_MAX = 2 }; /* the worker and its helper thread */
enum { THREADS_MAX = 4096 }; /* the kernel counts all those of the worker's account */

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
                    limit(RLIMIT_CPU, (rlim_t)(seconds > 0 ? PROCESSORS_MAX * seconds : 0) + 2) &&
                    limit(RLIMIT_CORE, 0) && limit(RLIMIT_NOFILE, 32);
    return confined || FAIL(error, "the worker cannot limit itself: %m");
}

static int add_calls(scmp_filter_ctx filter, uint32_t action, const int *calls, size_t count)
{
    int result = 0;
    for (size_t i = 0; !result && i < count; i++)
        result = seccomp_rule_add(filter, action, calls[i], 0);
    return result;
}

static int allow_unless_executable(scmp_filter_ctx filter, int call)
{
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1,
                            SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0));
}

static int add_rules(scmp_filter_ctx filter, int camera)
{
    int result = allow_unless_executable(filter, SCMP_SYS(mmap));
    if (!result)
        result = add_calls(filter, SCMP_ACT_ALLOW, allowed_calls, COUNT_OF(allowed_calls));
    if (!result)
        result = add_calls(filter, SCMP_ACT_ERRNO(EACCES), refused_calls, COUNT_OF(refused_calls));
    for (size_t i = 0; !result && camera >= 0 && i < COUNT_OF(allowed_ioctls); i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(ioctl), 2,
                                  SCMP_A0(SCMP_CMP_MASKED_EQ, UINT32_MAX, (scmp_datum_t)camera),
                                  SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, allowed_ioctls[i]));
    return result;
}

static int add_thread_rules(scmp_filter_ctx filter)
{
    int result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
                                  SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    /* A filter cannot read clone3's flags. Told that it is absent, the C library uses clone. */
    if (!result)
        result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
    if (!result)
        result = allow_unless_executable(filter, SCMP_SYS(mprotect));
    if (!result)
        result =
            add_calls(filter, SCMP_ACT_ALLOW, allowed_thread_calls, COUNT_OF(allowed_thread_calls));
    if (!result)
        result = add_calls(filter, SCMP_ACT_ERRNO(ENOSYS), refused_thread_calls,
                           COUNT_OF(refused_thread_calls));
    return result;
}

static bool seal(int camera, bool threads, struct error *error)
{
    if (!limit(RLIMIT_NPROC, threads ? THREADS_MAX : 0))
        return FAIL(error, "the worker cannot limit itself: %m");
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    int result = filter ? add_rules(filter, camera) : -ENOSYS;
    if (!result && threads)
        result = add_thread_rules(filter);
    if (!result) /* for the helper thread too */
        result = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    if (!result)
        result = seccomp_load(filter);
    seccomp_release(filter);
    return !result || FAIL(error, "the worker cannot seal its sandbox: %s", strerror(-result));
}

bool sandbox_seal(int camera, struct error *error)
{
    return seal(camera, false, error);
}

bool sandbox_seal_for_photos(struct error *error)
{
    mallopt(M_ARENA_MAX, 1); /* or each thread would reserve 64 MB of the address space */
    return seal(-1, true, error);
}
