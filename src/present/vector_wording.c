#include "present/vector_wording.h"

#include "base/memory.h"
#include "machine/mnemonic.h"
#include "present/number.h"

#include <stdio.h>

char *vector_wording(const struct vector_use *use)
{
    double vector_cost = 0;
    size_t width_count = 0;
    for (size_t i = 0; i < COUNT_OF(use->widths); i++) {
        vector_cost += use->widths[i].cost;
        width_count += use->widths[i].cost > 0;
    }
    if (use->undecoded > 0)
        return format_text("%s of its cost is on instructions that this objdump cannot decode, "
                           "and %s on known vector ones.",
                           number_percent(use->undecoded / use->total).text,
                           number_percent(vector_cost / use->total).text);
    if (!width_count)
        return format_text("%s", use->total > 0 ? "None of its cost is on vector instructions."
                                                : "It has no cost in this metric.");
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "%s%s of its cost is on vector instructions", use->is_estimated ? "~" : "",
            number_percent(vector_cost / use->total).text);
    const char *separator = width_count > 1 ? ":" : ",";
    for (size_t i = 0; i < COUNT_OF(use->widths); i++) {
        if (!(use->widths[i].cost > 0))
            continue;
        fputs(separator, out);
        separator = ",";
        if (width_count > 1)
            fprintf(out, " %s", number_percent(use->widths[i].cost / use->total).text);
        if (use->widths[i].bits == SCALABLE_BITS)
            fputs(" scalable", out);
        else
            fprintf(out, width_count > 1 ? " %u-bit" : " %u bits wide", use->widths[i].bits);
    }
    putc('.', out);
    return text_stream_close(&stream);
}
