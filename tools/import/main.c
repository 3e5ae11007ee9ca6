/* Converts one of the makers' networks to a weights file. `networks.sh` checks its hash first. */
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "tools/import/pack.h"
#include "tools/import/readers.h"
#include "tools/import/simplify.h"

enum { SOURCE_LIMIT_BYTES = 64 << 20 };

static struct cursor load(const char *path)
{
    struct error error;
    struct cursor file = {0};
    file.at = file_load(path, SOURCE_LIMIT_BYTES, &file.left, &error);
    if (!file.at)
        errx(1, "%s", error.text);
    return file;
}

static void parse_hash(const char *text, uint8_t hash[NET_HASH_SIZE])
{
    if (strspn(text, "0123456789abcdef") != 2 * (size_t)NET_HASH_SIZE)
        errx(2, "'%s' is not a SHA-256", text);
    for (int at = 0; at < NET_HASH_SIZE; at++)
        hash[at] = (uint8_t)strtol((char[]){text[2 * at], text[2 * at + 1], 0}, NULL, 16);
}

int main(int count, char **arguments)
{
    static struct graph graph;
    const char *ending = count >= 4 ? strrchr(arguments[3], '.') : NULL;
    if (count == 4 && ending && strcmp(ending, ".onnx") == 0)
        read_onnx(&graph, load(arguments[3]));
    else if (count == 4 && ending && strcmp(ending, ".espdl") == 0)
        read_espdl(&graph, load(arguments[3]));
    else if (count == 5)
        read_ncnn(&graph, load(arguments[3]), text_of(load(arguments[4])));
    else
        errx(2, "usage: import WEIGHTS SHA256 {FILE.onnx | FILE.espdl | FILE.bin FILE.param}");
    simplify(&graph);

    uint8_t hash[NET_HASH_SIZE];
    parse_hash(arguments[2], hash);
    size_t size;
    void *file = pack(&graph, hash, &size);
    label_write(file, size, basename(arguments[1]));
    struct weights weights;
    struct error error;
    if (!weights_parse(&weights, file, size, &error) ||
        !file_replace(arguments[1], file, size, 0644, &error))
        errx(1, "%s", error.text);
    free(file);
    graph_clear(&graph);
    /* The readers keep their copies to the end, which a leak checker would report on return. */
    _Exit(0);
}
