/* Single values in JSON, each after some text that is written as it is. What is unknown is null. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum { JSON_VERSION = 1 };

void json_put_string(FILE *out, const char *before, const char *text);
void json_put_number(FILE *out, const char *before, double value);
void json_put_line(FILE *out, const char *before, uint32_t line);
/* A further member of the outermost object. */
void json_put_texts(FILE *out, const char *key, const char *const *texts, size_t count);
