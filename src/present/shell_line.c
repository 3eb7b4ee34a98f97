#include "present/shell_line.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/scan.h"

#include <stdio.h>
#include <string.h>

/* An option's name stays outside the quotes, where it is easier to read. */
static void print_argument(FILE *out, const char *word)
{
    static const char safe_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
    if (*word && !word[strspn(word, safe_characters)]) {
        fprintf(out, " %s", word);
        return;
    }
    int name_size = starts_with(word, "--") && strchr(word, '=') ? (int)strcspn(word, "=") + 1 : 0;
    fprintf(out, " %.*s'", name_size, word);
    for (word += name_size; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            putc(*word, out);
    putc('\'', out);
}

char *shell_line(const string_list *arguments)
{
    struct text_stream line;
    FILE *out = text_stream_open(&line);
    fputs("proftree", out);
    array_each (argument, arguments)
        print_argument(out, *argument);
    return text_stream_close(&line);
}
