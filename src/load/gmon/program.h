/* The program that a gmon file's addresses point into, and the check that the two match. */
#pragma once

#include "load/gmon/records.h"
#include "symbols/executable.h"

/* A program is read from an executable, a symbol listing or both. A zeroed struct means that the
 * program is not known yet. */
struct program {
    struct executable executable; /* its path is NULL if there is none */
    struct symbols symbols;
    const char *listing; /* the path given to --symbols, or NULL */
};

void program_close(struct program *program);

/* The file that the symbols are from. */
static inline const char *program_name(const struct program *program)
{
    return program->listing ? program->listing : program->executable.path;
}

/* How a gmon file matches a program. */
struct fit {
    bool exact;    /* the histogram covers exactly the range that glibc samples in this program */
    uint64_t bias; /* the load address that was subtracted from all addresses, or 0 */
};

/* Parses a gmon file, and fails if the file evidently belongs to another program or build. Nothing
 * is kept on failure. */
bool program_read_records(const struct program *program, struct bytes file, const char *name,
                          struct records *records, struct fit *fit, struct error *error);

/* Returns the number of arcs that lead to no procedure. */
size_t program_count_stray_arcs(const struct program *program, const struct records *records);

/* Returns the symbol that made a call, or NULL. `from` is the arc's return address, `width` is the
 * size of an address in bytes, and `callee` may be NULL. */
const struct symbol *program_caller(const struct program *program, uint64_t from, size_t width,
                                    const struct symbol *callee);
/* Returns an address in the calling instruction if that can be found, or else one near it. */
uint64_t program_call_site(const struct program *program, uint64_t from, size_t width,
                           const struct symbol *callee);
