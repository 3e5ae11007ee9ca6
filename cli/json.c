#include "cli/json.h"

#include <stdio.h>

#include "common/base/text.h"

json_t *json_text(const char *text)
{
    return json_string(printable(text).text);
}

void json_print(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(value);
}
