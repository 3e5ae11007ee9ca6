/* Linked into emulated tests: leaves out the cases that the pattern in $LEAVE_OUT matches. */
#include <stdlib.h>

#include "tests/support/testing.h"

__attribute__((constructor)) static void leave_out(void)
{
    cmocka_set_skip_filter(getenv("LEAVE_OUT"));
}
