#include "report/markup.h"

#include "base/scan.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void markup_put_xml(FILE *out, const char *text)
{
    char *safe = text_sanitize(text);
    for (const char *at = safe; *at;) {
        /* U+FFFE and U+FFFF are valid UTF-8 but not valid XML, so they become U+FFFD. */
        if (scan_literal(&at, "\xef\xbf\xbe") || scan_literal(&at, "\xef\xbf\xbf"))
            fputs("\xef\xbf\xbd", out);
        else if (strchr("&<>\"'", *at))
            fprintf(out, "&#%d;", *at++);
        else
            putc(*at++, out);
    }
    free(safe);
}

static void put_backticks(FILE *out, size_t count)
{
    while (count--)
        putc('`', out);
}

/* Writes a code span, whose delimiter is longer than any run of backticks in the text. Markdown
 * splits a table row at each "|", even in code, so that character is escaped in tables. */
static void put_code(FILE *out, const char *text, size_t size, bool is_in_table)
{
    size_t longest_run = 0;
    for (size_t at = 0, run = 0; at < size; at++) {
        run = text[at] == '`' ? run + 1 : 0;
        longest_run = run > longest_run ? run : longest_run;
    }
    put_backticks(out, longest_run + 1);
    fputs(longest_run ? " " : "", out);
    for (size_t at = 0; at < size; at++)
        fprintf(out, "%s%c", is_in_table && text[at] == '|' ? "\\" : "", text[at]);
    fputs(longest_run ? " " : "", out);
    put_backticks(out, longest_run + 1);
}

static bool is_plain_word(const char *word, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        bool is_decimal_point = word[at] == '.' && at && is_digit(word[at - 1]);
        if (!isalnum((unsigned char)word[at]) && !(word[at] & 0x80) && !is_decimal_point &&
            !strchr(at ? "%'/,()-" : "(", word[at]))
            return false;
    }
    return true;
}

void markup_put_sentence(FILE *out, const char *text)
{
    char *safe = text_sanitize(text);
    for (const char *at = skip_blanks(safe); *at;) {
        size_t word_size = strcspn(at, " ");
        size_t size = word_size;
        while (size > 1 && strchr(".,;:", at[size - 1]))
            size--;
        if (is_plain_word(at, size))
            fwrite(at, 1, size, out);
        else
            put_code(out, at, size, false);
        fprintf(out, "%.*s%s", (int)(word_size - size), at + size, at[word_size] ? " " : "");
        at = skip_blanks(at + word_size);
    }
    free(safe);
}

void markup_put_cell(FILE *out, const char *text)
{
    char *safe = text_sanitize(text);
    if (*safe)
        put_code(out, safe, strlen(safe), true);
    free(safe);
}

/* The block is indented and not fenced, because a line of the text could close a fence. */
void markup_put_code_block(FILE *out, const char *lines)
{
    while (*lines) {
        size_t size = strcspn(lines, "\n");
        fprintf(out, "%s%.*s\n", size ? "    " : "", (int)size, lines);
        lines += size + (lines[size] == '\n');
    }
}
