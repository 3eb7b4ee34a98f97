/* Escapes a profile's text for XML, HTML and Markdown, so that it is never interpreted as
 * markup. */
#pragma once

#include <stdio.h>

/* Escapes text for an element's content or a quoted attribute. */
void markup_put_xml(FILE *out, const char *text);

/* Prints Markdown. A word that could be taken for markup, a link or a mention is set as code. */
void markup_put_sentence(FILE *out, const char *text);
/* Prints all of the text as code, for a cell of a Markdown table. */
void markup_put_cell(FILE *out, const char *text);
/* Prints lines as a Markdown code block. The caller must have made them safe with text_sanitize. */
void markup_put_code_block(FILE *out, const char *lines);
