/* Finding the face-authentication control in USB descriptors, which any device can make up. */
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/devices/emitter.h"
#include "tests/support/fake/controls.h"
#include "tests/support/testing.h"

enum { OUR_INTERFACE = 2, STREAM_DESCRIPTOR_SIZE = 9 };

static uint8_t *descriptors_of_camera(struct webcam_controls controls, size_t *size)
{
    controls_describe(&controls, scratch("descriptors"));
    uint8_t *bytes = file_load(scratch("descriptors"), UINT16_MAX, size, &(struct error){0});
    assert_non_null(bytes);
    return bytes;
}

/* From a copy of exactly that size, so that a sanitiser sees any read past it. */
static struct emitter_unit find(const uint8_t *bytes, size_t size, unsigned interface)
{
    uint8_t *copy = memcpy(allocate(size, 1), bytes, size);
    struct emitter_unit unit = emitter_find_unit(copy, size, interface);
    free(copy);
    return unit;
}

static void only_microsofts_unit_on_the_nodes_own_interface_counts(void **state)
{
    (void)state;
    size_t size;
    uint8_t *bytes = descriptors_of_camera((struct webcam_controls){.allowed = 1}, &size);
    assert_int_equal(find(bytes, size, OUR_INTERFACE).id, FACE_UNIT);
    assert_int_equal(find(bytes, size, OUR_INTERFACE).streams, 1);
    assert_int_equal(find(bytes, size, 0).id, FACE_UNIT + 1);
    assert_int_equal(find(bytes, size, OUR_INTERFACE + 1).id, 0);
    free(bytes);

    bytes = descriptors_of_camera((struct webcam_controls){0}, &size);
    assert_int_equal(find(bytes, size, OUR_INTERFACE).id, 0);
    free(bytes);
}

static void damaged_descriptors_never_name_a_vendors_unit(void **state)
{
    (void)state;
    size_t size;
    uint8_t *bytes = descriptors_of_camera((struct webcam_controls){.allowed = 1}, &size);
    for (size_t cut = 1; cut < size - STREAM_DESCRIPTOR_SIZE; cut++)
        assert_int_equal(find(bytes, cut, OUR_INTERFACE).id, 0);
    struct random random = {1};
    for (int round = 0; round < 5000; round++) {
        uint8_t *spoilt = &bytes[random_below(&random, (int)size)], original = *spoilt;
        *spoilt = (uint8_t)random_next(&random);
        if (original != FACE_UNIT)
            assert_int_not_equal(find(bytes, size, OUR_INTERFACE).id, FACE_UNIT - 1);
        *spoilt = original;
    }
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_microsofts_unit_on_the_nodes_own_interface_counts),
        cmocka_unit_test(damaged_descriptors_never_name_a_vendors_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
