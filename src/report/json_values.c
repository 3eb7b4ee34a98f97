#include "report/json_values.h"

#include "base/text.h"
#include "present/number.h"

#include <math.h>
#include <stdlib.h>

void json_put_string(FILE *out, const char *prefix, const char *text)
{
    fputs(prefix, out);
    if (!text || !*text) {
        fputs("null", out);
        return;
    }
    char *valid = text_to_valid_utf8(text);
    putc('"', out);
    for (const char *at = valid; *at;) {
        unsigned code;
        size_t control_size = text_control_at(at, &code);
        if (control_size)
            fprintf(out, "\\u%04x", code);
        else if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else
            putc_unlocked(*at, out);
        at += control_size ? control_size : 1;
    }
    putc('"', out);
    free(valid);
}

void json_put_number(FILE *out, const char *prefix, double value)
{
    struct number number = number_exact(value);
    fputs(prefix, out);
    fputs(*number.text ? number.text : "null", out);
}

void json_put_line_number(FILE *out, const char *prefix, uint32_t line)
{
    json_put_number(out, prefix, line ? (double)line : NAN);
}

void json_put_texts(FILE *out, const char *key, const char *const *texts, size_t count)
{
    fprintf(out, ",\n \"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        json_put_string(out, i ? ", " : "", texts[i]);
    putc(']', out);
}
