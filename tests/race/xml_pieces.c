/* Loads each profile given with several numbers of threads and sizes of piece, and exits
 * with 1 if a profile or an error differs from the one thread's. Made for ThreadSanitizer, which
 * cannot run Criterion's tests. */
#include "load/load.h"

#include <inttypes.h>
#include <stdio.h>

static const unsigned job_counts[] = {1, 2, 5};
static const size_t piece_sizes[] = {3, 61, 1000, 20000};

_Noreturn void out_of_memory(void)
{
    fputs("out of memory\n", stderr);
    abort();
}

static void print_profile(FILE *out, const struct profile *profile)
{
    fprintf(out, "%s, %u threads\n", profile->title, profile->threads.count);
    array_each (warning, &profile->warnings)
        fprintf(out, "%s\n", *warning);
    array_each (procedure, &profile->procedures)
        fprintf(out, "%s %s %s:%u %" PRIx64 "\n", profile_text(profile, procedure->name),
                profile_text(profile, procedure->module),
                profile_text(profile, procedure->place.file), procedure->place.line,
                procedure->address);
    for (uint32_t slot = 0; slot < profile->tree.count; slot++) {
        const struct scope *scope = &profile->tree.items[slot];
        fprintf(out, "%u %d %u %s %s:%u\n", scope->parent, (int)scope->kind, scope->procedure,
                profile_text(profile, scope->name), profile_text(profile, scope->place.file),
                scope->place.line);
    }
    for (uint32_t slot = 0; slot < profile->values.ranges.count; slot++) {
        values_each (cell, &profile->values, slot)
            fprintf(out, " %u=%a", cell.column, cell.value);
        fputc('\n', out);
    }
}

/* The whole profile, or the error, as a new string. */
static char *outcome(const char *path, struct load_options options)
{
    struct error error = {0};
    struct profile *profile = load_profile(&path, 1, &options, &error);
    if (!profile)
        return format_text("%s", error.text);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        out_of_memory();
    print_profile(out, profile);
    fclose(out);
    profile_free(profile);
    return text;
}

static bool check(const char *path)
{
    bool same = true;
    char *wanted = outcome(path, (struct load_options){.jobs = 1});
    for (size_t j = 0; j < COUNT_OF(job_counts); j++) {
        for (size_t p = 0; p < COUNT_OF(piece_sizes); p++) {
            struct load_options options = {.jobs = job_counts[j], .piece_bytes = piece_sizes[p]};
            char *got = outcome(path, options);
            if (strcmp(got, wanted) != 0) {
                printf("%s differs with %u jobs and pieces of %zu bytes:\n%.200s\n", path,
                       options.jobs, options.piece_bytes, got);
                same = false;
            }
            free(got);
        }
    }
    printf("%s %s: %.*s\n", same ? "same" : "DIFFERENT", path, (int)strcspn(wanted, "\n"), wanted);
    free(wanted);
    return same;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: xml-pieces PROFILE...\n", stderr);
        return 2;
    }
    bool same = true;
    for (int i = 1; i < argc; i++)
        same &= check(argv[i]);
    return !same;
}
