/* Writes single JSON values. `before` is written first, unchanged. An unknown value is written as
 * null. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum { JSON_VERSION = 1 };

void json_put_string(FILE *out, const char *before, const char *text);
void json_put_number(FILE *out, const char *before, double value);
void json_put_line(FILE *out, const char *before, uint32_t line);
/* Writes an array of strings as another member of the outermost object. */
void json_put_texts(FILE *out, const char *key, const char *const *texts, size_t count);
