/* What a worker that has been taken over can still do. */
#include <errno.h>
#include <fcntl.h>
#include <linux/uvcvideo.h>
#include <linux/videodev2.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "enrolld/worker/sandbox.h"
#include "tests/support/testing.h"

enum { CAMERA = 20, NOBODY = 65534, REACHED = 0, REFUSED = 1, NOT_SEALED = 2, KILLED = 3 };

static bool for_photos;

/* Makes one system call in the sandbox, with /dev/null standing in for the camera. */
static int fate_of(long number, long first, long second, long third, long fourth)
{
    pid_t child = fork();
    if (child == 0) {
        struct error error;
        dup2(open("/dev/null", O_RDWR), CAMERA);
        if (!sandbox_drop_privileges(NOBODY, NOBODY, 5, &error) ||
            !(for_photos ? sandbox_seal_for_photos(&error) : sandbox_seal(CAMERA, &error)))
            _exit(NOT_SEALED);
        bool refused =
            syscall(number, first, second, third, fourth, -1L, 0L) < 0 && errno == EACCES;
        syscall(SYS_exit_group, refused ? REFUSED : REACHED);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS ? KILLED : WEXITSTATUS(status);
}

static void it_can_take_frames_and_memory(void **state)
{
    (void)state;
    assert_int_equal(fate_of(SYS_ioctl, CAMERA, (long)VIDIOC_DQBUF, 0, 0), REACHED);
    assert_int_equal(fate_of(SYS_mmap, 0, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS), REACHED);
}

/* AddressSanitizer's locks yield when the worker and its helper thread both want one. */
static void its_threads_can_wait_for_each_other(void **state)
{
    (void)state;
    assert_int_equal(fate_of(SYS_futex, 0, 0, 0, 0), REACHED);
    assert_int_equal(fate_of(SYS_sched_yield, 0, 0, 0, 0), REACHED);
}

static void it_has_no_file_system(void **state)
{
    (void)state;
    assert_int_equal(fate_of(SYS_openat, AT_FDCWD, (long)"/etc/passwd", O_RDONLY, 0), REFUSED);
    assert_int_equal(fate_of(SYS_statx, AT_FDCWD, (long)"/etc/passwd", 0, 0), REFUSED);
    assert_int_equal(fate_of(SYS_write, CAMERA, (long)"x", 1, 0), REFUSED);
}

static void anything_else_kills_it(void **state)
{
    (void)state;
    const long calls[] = {SYS_socket, SYS_connect,  SYS_execve,   SYS_clone,
                          SYS_kill,   SYS_ptrace,   SYS_mprotect, SYS_prctl,
                          SYS_setuid, SYS_unlinkat, SYS_openat2,  SYS_io_uring_setup};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_int_equal(fate_of(calls[i], INT32_MAX, 0, 0, 0), KILLED);
    assert_int_equal(fate_of(SYS_mmap, 0, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS), KILLED);
    assert_int_equal(fate_of(SYS_ioctl, CAMERA, (long)UVCIOC_CTRL_QUERY, 0, 0), KILLED);
    assert_int_equal(fate_of(SYS_ioctl, CAMERA, (long)VIDIOC_S_CTRL, 0, 0), KILLED);
    assert_int_equal(fate_of(SYS_ioctl, CAMERA + 1, (long)VIDIOC_DQBUF, 0, 0), KILLED);
}

static void one_that_reads_photos_gains_threads_and_nothing_else(void **state)
{
    for_photos = true;
    it_has_no_file_system(state);
    /* The kernel refuses a thread that shares no memory, but the call gets there. */
    assert_int_equal(fate_of(SYS_clone, CLONE_THREAD, 0, 0, 0), REACHED);
    assert_int_equal(fate_of(SYS_clone, SIGCHLD, 0, 0, 0), KILLED);
    assert_int_equal(fate_of(SYS_mprotect, 0, 4096, PROT_EXEC, 0), KILLED);
    assert_int_equal(fate_of(SYS_execve, 0, 0, 0, 0), KILLED);
    assert_int_equal(fate_of(SYS_socket, INT32_MAX, 0, 0, 0), KILLED);
    assert_int_equal(fate_of(SYS_ioctl, CAMERA, (long)VIDIOC_DQBUF, 0, 0), KILLED);
    for_photos = false;
}

static sem_t started, sealed;

static void *open_a_socket_once_sealed(void *unused)
{
    sem_post(&started);
    sem_wait(&sealed);
    syscall(SYS_socket, INT32_MAX, 0, 0);
    syscall(SYS_exit_group, REACHED);
    return unused;
}

static void a_thread_from_before_the_seal_is_sealed_too(void **state)
{
    (void)state;
    pid_t child = fork();
    if (child == 0) {
        struct error error;
        pthread_t thread;
        sem_init(&started, 0, 0);
        sem_init(&sealed, 0, 0);
        if (!sandbox_drop_privileges(NOBODY, NOBODY, 5, &error) ||
            pthread_create(&thread, NULL, open_a_socket_once_sealed, NULL) != 0 ||
            sem_wait(&started) != 0 || !sandbox_seal(-1, &error))
            _exit(NOT_SEALED);
        sem_post(&sealed);
        sem_wait(&started);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_can_take_frames_and_memory),
        cmocka_unit_test(its_threads_can_wait_for_each_other),
        cmocka_unit_test(it_has_no_file_system),
        cmocka_unit_test(anything_else_kills_it),
        cmocka_unit_test(a_thread_from_before_the_seal_is_sealed_too),
        cmocka_unit_test(one_that_reads_photos_gains_threads_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
