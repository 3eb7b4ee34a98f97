/* Finds the comments and strings in source code. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum syntax { SYNTAX_CODE, SYNTAX_COMMENT, SYNTAX_STRING };

/* Returns a new array with an enum syntax for each byte. The file's name decides the language, and
 * all text of an unknown language is code. */
uint8_t *syntax_classify(const char *path, const char *text, size_t size);
