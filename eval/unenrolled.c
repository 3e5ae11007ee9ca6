#include "eval/unenrolled.h"

#include <stdio.h>

#include "common/base/complain.h"
#include "common/base/text.h"

enum { NAMES_SHOWN_MAX = 20 };

static bool is_visible_ascii(unsigned char byte)
{
    return byte >= ' ' && byte <= '~';
}

/* Names that look the same can differ by a no-break space, a combining accent or a letter of
 * another alphabet, so a name that is not plain ASCII is followed by its bytes. */
static void show_name(const char *name)
{
    const unsigned char *start = (const unsigned char *)name, *byte = start;
    while (is_visible_ascii(*byte))
        byte++;
    fprintf(stderr, "  \"%s\"", printable(name).text);
    if (*byte) {
        fputs(", spelt \"", stderr);
        for (byte = start; *byte; byte++)
            fprintf(stderr, is_visible_ascii(*byte) ? "%c" : "\\x%02x", *byte);
        fputc('"', stderr);
    }
    fputc('\n', stderr);
}

static bool lacks(const struct list *list, const char *person)
{
    return list_find_person(list, person) == list->people_count;
}

static size_t count_missing(const struct list *list, const struct list *from)
{
    size_t count = 0;
    for (size_t i = 0; i < list->people_count; i++)
        count += lacks(from, list->people[i]);
    return count;
}

static void show_missing(const struct list *list, const struct list *from)
{
    size_t count = 0;
    for (size_t i = 0; i < list->people_count; i++)
        if (lacks(from, list->people[i]) && ++count <= NAMES_SHOWN_MAX)
            show_name(list->people[i]);
    if (count > NAMES_SHOWN_MAX)
        fprintf(stderr, "  and %zu more\n", count - NAMES_SHOWN_MAX);
}

void warn_of_unenrolled(const struct list *probes, const char *path, const struct list *enrolled,
                        const char *consequence)
{
    if (count_missing(probes, enrolled) == 0)
        return;
    complain("%s names people who are not enrolled; their photos count as %s:", path, consequence);
    show_missing(probes, enrolled);
    if (count_missing(enrolled, probes) == 0)
        return;
    complain("these are enrolled, and %s does not name them:", path);
    show_missing(enrolled, probes);
}
