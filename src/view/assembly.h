/* The machine code of a procedure as lines to show, with costs, loops and source lines. */
#pragma once

#include "base/array.h"
#include "machine/code_reader.h"
#include "machine/loops.h"
#include "study/shapes/hot_instruction.h"
#include "view/source.h"

struct assembly_line {
    enum { ASSEMBLY_CODE, ASSEMBLY_SOURCE } kind;
    struct place place;
    struct loop_marks loops;

    /* Only for code. */
    uint64_t address;
    const char *text;      /* NULL without a disassembly */
    const struct row *row; /* the row that holds its costs, or NULL */
    /* The instruction is in the same histogram bin as the one above it, and the bin's first
     * instruction has the row. */
    bool shares_row;
};

/* A zeroed struct is a closed assembly. */
struct assembly {
    struct study *study;
    const struct source_hints *hints;
    struct code_reader reader;
    uint32_t host_procedure; /* the procedure whose machine code is listed */
    struct view *costs;      /* a flat view of this procedure, grouped by instruction */
    ARRAY(struct assembly_line) lines;
    ARRAY(struct source) sources; /* the files that assembly_source_text has read */
};

/* Lists the procedure that holds `spot` in THIS_RUN, and reuses the open binary if it can. If the
 * user stops this, the study's error is set. Close the assembly before the study. */
void assembly_show(struct assembly *assembly, struct study *study, struct hot_instruction spot,
                   const struct source_hints *hints);
void assembly_close(struct assembly *assembly);

/* Returns the position of an instruction's line, or 0 if it has none. */
size_t assembly_find(const struct assembly *assembly, uint32_t instruction);
/* Returns the line's absolute value in the column, or 0 if it has none or it is unknown. */
double assembly_cost(const struct assembly_line *line, uint32_t column);
double assembly_max_cost(const struct assembly *assembly, uint32_t column);

/* Lists the positions of the lines with a cost, the costliest first. The caller frees the list. */
ranked_list assembly_hot_lines(const struct assembly *assembly, uint32_t column);

/* Returns a source line without its indentation, or "" if the file cannot be read or is too
 * short. */
const char *assembly_source_text(struct assembly *assembly, struct place place);

/* How the cost of a procedure's code divides by the width of its vector instructions. */
struct vector_use {
    double total;     /* the cost of all the code */
    double undecoded; /* the cost of the instructions that the disassembler does not know */
    struct {
        uint16_t bits;
        double cost;
    } widths[5];       /* the widest first */
    bool is_estimated; /* a histogram bin holds instructions of several widths */
};

/* Divides one row's costs, which are indexed by instruction, by vector width. */
struct vector_use assembly_vector_use(const struct assembly *assembly, const double *costs);
