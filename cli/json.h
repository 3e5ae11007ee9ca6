/* What every --json shares. */
#pragma once

#include <jansson.h>

/* A string from text that may be anyone's, and not even UTF-8. */
json_t *json_text(const char *text);

/* Prints the value on stdout, and releases it. */
void json_print(json_t *value);
