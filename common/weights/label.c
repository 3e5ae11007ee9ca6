#include "common/weights/label.h"

#include <string.h>
#include <xxhash.h>

#include "common/base/text.h"

static uint64_t checksum(const void *file, size_t size)
{
    size_t start = offsetof(struct weights_label, name);
    return XXH3_64bits((const char *)file + start, size - start);
}

void label_write(void *file, size_t size, const char *name)
{
    struct weights_label *label = file;
    *label = (struct weights_label){
        .magic = WEIGHTS_MAGIC, .version = WEIGHTS_VERSION, .size = (uint32_t)size};
    text_copy(label->name, sizeof label->name, name);
    label->checksum = checksum(file, size);
}

bool label_check(const void *file, size_t size, const char *name, struct error *error)
{
    const struct weights_label *label = file;
    if (size < sizeof *label || memcmp(label->magic, WEIGHTS_MAGIC, sizeof label->magic) != 0)
        return FAIL(error, "not a weights file");
    if (label->version != WEIGHTS_VERSION)
        return FAIL(error, "the weights are in format %u, not %d", label->version, WEIGHTS_VERSION);
    if (label->size != size)
        return FAIL(error, "the weights take up %zu bytes, not %u", size, label->size);
    if (label->checksum != checksum(file, size))
        return FAIL(error, "the weights are damaged: their checksum is wrong");
    if (strncmp(label->name, name, sizeof label->name) != 0)
        return FAIL(error, "these are the weights of another network");
    return true;
}
