/* Writes single JSON values. `prefix` is written first, unchanged. A NULL or empty string, a number
 * that is not finite and line 0 are written as null. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum { JSON_VERSION = 1 }; /* the "version" member of a JSON report */

void json_put_string(FILE *out, const char *prefix, const char *text);
void json_put_number(FILE *out, const char *prefix, double value);
void json_put_line_number(FILE *out, const char *prefix, uint32_t line);
/* Writes an array of strings as another member of the outermost object. */
void json_put_texts(FILE *out, const char *key, const char *const *texts, size_t count);
