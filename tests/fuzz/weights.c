/* The weights file. */
#include <string.h>

#include "common/base/memory.h"
#include "tests/fuzz/fuzz.h"
#include "vision/net/net.h"

enum { SIDE = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint8_t picture[SIDE * SIDE * 3];
    void *bytes = memcpy(allocate(size, 1), data, size);
    struct net *net = net_open_memory(bytes, size, &(struct error){0});
    if (net && net_run(net, picture, SIDE, SIDE)) {
        struct tensor output;
        for (size_t i = 0; (output = net_output(net, i)).values; i++) {
            volatile float last = output.values[output.height * output.width * output.channels - 1];
            (void)last;
        }
    }
    if (net)
        net_close(net);
    free(bytes);
    return 0;
}
