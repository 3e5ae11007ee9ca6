/* A private enrolld, with its own settings, models and folder camera in the scratch folder. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "common/wire/wire.h"
#include "tests/support/testing.h"

/* cmocka fixtures. The second fails if a sanitiser complained in the service. */
int rig_up(void **state);
int rig_down(void **state);
#define rig_test(name) cmocka_unit_test_setup_teardown(name, rig_up, rig_down)

/* Stops the service and starts `program`, or with NULL the one that was built. */
void rig_restart(const char *program);
void rig_stop(void);
pid_t rig_pid(void);

/* Rewrites the settings. The nod is off unless they mention it. `refusals` goes inside that group;
 * with NULL, remote callers and locked accounts are let through, since the tests may run over SSH
 * and without root. */
void rig_configure(const char *settings, const char *refusals);

const char *rig_socket(void);

/* All that the service has logged, valid until the next call. */
const char *rig_log(void);

/* The service's live processes of that name, or with NULL of any. Returns how many. */
size_t rig_processes(const char *name, pid_t *pids, size_t most);

/* Fails unless, within some seconds, there are exactly that many. */
void await_processes(const char *name, size_t count);

/* The account that runs the tests, and its model's path. */
const char *me(void);
const char *my_model(void);

/* The camera's frames: none; one more; a folder's; some of a gt person's photos, which count from
 * 1; or more faceless ones than any attempt has time for. */
void film_clear(void);
void film_add(const char *path);
void film_folder(const char *folder);
void film_gt(const char *person, int first, int count);
void film_endless(void);

/* Runs wmlrc with the rig's settings and returns its exit status. `said` gets all that it printed.
 */
#define wmlrc(...) run_wmlrc((const char *[]){__VA_ARGS__, NULL})
int run_wmlrc(const char *const *arguments);
extern char said[];

/* Enrols from a gt person's first five photos. */
void enrol_gt(const char *user, const char *person);

/* Straight to the socket: sending returns the connection, and finishing passes over any events and
 * closes it. The outcome is OUTCOME_COUNT if no answer came. */
int request_send(enum request_kind kind, const char *user);
struct answer request_finish(int service, size_t *events);
enum outcome outcome_of(enum request_kind kind, const char *user);

/* The user's failures in a row, by `wmlrc list`. */
unsigned failures_of(const char *user);

/* Skips the test unless it runs as root. */
void need_root(void);

/* How many a process has open. */
size_t descriptors_of(pid_t pid);
