/* Stubs for a build without elfutils. Opening an executable fails with a message that says why. */
#include "base/error.h"
#include "symbols/elf_symbols.h"
#include "symbols/executable.h"
#include "symbols/lines.h"

const char *const why_no_elf_support =
    "this proftree was built without elfutils and cannot read executables";

static bool refuse(struct error *error, const char *path)
{
    return fail(error, "%s: %s; give the output of nm with --symbols=FILE", path,
                why_no_elf_support);
}

bool executable_open(struct executable *executable, struct input *input)
{
    *executable = (struct executable){0};
    return refuse(input->error, input->name);
}

void executable_close(struct executable *executable)
{
    (void)executable;
}

bool executable_read_symbols(struct executable *executable, struct symbols *symbols,
                             const struct progress *progress, struct error *error)
{
    (void)symbols, (void)progress;
    return refuse(error, executable->path);
}

bool executable_is_unchanged(const struct executable *executable, struct error *error)
{
    (void)executable;
    (void)error;
    return true;
}

bool executable_is_same_build(const struct executable *a, const struct executable *b)
{
    return a == b;
}

struct lines *lines_open(struct executable *executable, struct names *file_names)
{
    (void)executable;
    (void)file_names;
    return NULL;
}

const char *lines_missing_advice(struct executable *executable)
{
    (void)executable;
    return why_no_elf_support;
}

void lines_close(struct lines *lines)
{
    (void)lines;
}

struct source_line lines_at(struct lines *lines, uint64_t address)
{
    (void)lines;
    (void)address;
    return (struct source_line){.end = NO_ADDRESS};
}
