#include "load/gmon/coverage.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/gmon/program.h"
#include "load/gmon/records.h"
#include "model/profile.h"
#include "symbols/demangle.h"
#include "symbols/executable.h"
#include "symbols/symbols.h"

#include <stdlib.h>
#include <string.h>

struct range {
    uint64_t start, end;
};

typedef ARRAY(struct range) range_list;

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct range *)left)->start, ((const struct range *)right)->start);
}

/* Returns the histograms' address ranges, sorted by start. Each end is raised to the highest so
 * far, so the ends ascend too. */
static range_list sampled_ranges(const struct gmon_run *run)
{
    range_list ranges = {0};
    array_each (file, &run->files)
        array_each (histogram, &file->histograms)
            array_push(&ranges, (struct range){histogram->low, histogram->high});
    array_sort(&ranges, by_start);
    for (size_t i = 1; i < ranges.count; i++)
        if (ranges.items[i].end < ranges.items[i - 1].end)
            ranges.items[i].end = ranges.items[i - 1].end;
    return ranges;
}

/* Whether a symbol is the program's own code rather than a linker stub or marker. A symbol listing
 * does not distinguish code from weak data, so without an executable only the symbols below
 * `listing_end` count as code. */
static bool is_programs_code(const struct program *program, const struct symbol *symbol,
                             uint64_t listing_end)
{
    static const char *const stubs[] = {"_init", "_fini", "__executable_start", "__ehdr_start"};
    for (size_t i = 0; i < COUNT_OF(stubs); i++)
        if (strcmp(symbol->name, stubs[i]) == 0)
            return false;
    if (strstr(symbol->name, "@plt") || strstr(symbol->name, ".plt_"))
        return false;
    if (!program->executable.path)
        return symbol->start < listing_end;
    const struct section *section = executable_section(&program->executable, symbol->start);
    return section && symbol->start != symbols_address_of(&program->symbols, "etext") &&
           strcmp(section->name, ".init") != 0 && strcmp(section->name, ".fini") != 0 &&
           !starts_with(section->name, ".plt");
}

static void warn(struct profile *profile, const struct symbol *example, size_t count)
{
    char *name = demangle(example->name);
    if (count == 1)
        profile_warn(profile, "%s lies outside every histogram, so its time is missing", name);
    else
        profile_warn(profile,
                     "%zu procedures, such as %s, lie outside every histogram, so their time is "
                     "missing",
                     count, name);
    free(name);
}

void run_warn_of_unsampled_code(const struct gmon_run *run, struct profile *profile)
{
    range_list ranges = sampled_ranges(run);
    if (!ranges.count)
        return;
    uint64_t etext = symbols_address_of(&run->program.symbols, "etext");
    uint64_t listing_end = etext != NO_ADDRESS ? etext : array_last(&ranges).end;
    const struct symbol *example = NULL;
    size_t unsampled_count = 0;
    size_t next = 0; /* the first range that ends after the symbol's start */
    array_each (symbol, &run->program.symbols.code) {
        while (next < ranges.count && ranges.items[next].end <= symbol->start)
            next++;
        bool is_sampled = next < ranges.count && ranges.items[next].start < symbol->end;
        if (is_sampled || !is_programs_code(&run->program, symbol, listing_end))
            continue;
        if (!unsampled_count++ || strcmp(symbol->name, "main") == 0)
            example = symbol;
    }
    if (example)
        warn(profile, example, unsampled_count);
    array_free(&ranges);
}
