#include "present/paragraph.h"

#include "base/memory.h"
#include "base/text.h"
#include "present/shorten.h"

#include <stdlib.h>

void paragraph_print(FILE *out, const char *text, int start, int indent, int width)
{
    char *safe = text_sanitize(text);
    int column = start;
    char *rest = safe;
    for (bool is_first = true; width && rest; is_first = false) {
        char *word = shorten_clip(format_text("%s", strsep(&rest, " ")), width - indent, "..");
        if (!is_first && column + 1 + text_width(word) > width)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        else if (!is_first)
            column += fprintf(out, " ");
        fputs(word, out);
        column += text_width(word);
        free(word);
    }
    fprintf(out, "%s\n", width ? "" : safe);
    free(safe);
}
