/* Writes a profile's text into XML, HTML and Markdown so that it stays text there. */
#pragma once

#include <stdio.h>

/* For an element's content or a quoted attribute. */
void markup_put_xml(FILE *out, const char *text);

/* A sentence. Each word that Markdown could take for markup, a link or a mention is set as code. */
void markup_put_sentence(FILE *out, const char *text);
/* All of it as code, in a table's cell. */
void markup_put_cell(FILE *out, const char *text);
/* Inert lines, as they are. */
void markup_put_code_block(FILE *out, const char *lines);
