#include "load/gmon/places.h"

#include "base/array.h"
#include "base/path.h"
#include "base/progress.h"
#include "load/gmon/build.h"
#include "load/gmon/program.h"
#include "load/gmon/shares.h"
#include "load/gmon/slot_memo.h"
#include "model/graph/graph.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "symbols/lines.h"

/* The part of a share that belongs to one source line. */
struct piece {
    struct place place;
    uint64_t units; /* its length, in units of UNIT_BYTES */
};

/* The state of assigning source lines. */
struct placer {
    struct gmon_run *run;
    struct profile *profile;
    struct lines *lines;
    struct share_sum sum;
    struct slot_memo memo;
    ARRAY(struct piece) pieces;
};

static struct place to_place(struct source_line line)
{
    return line.line ? (struct place){line.file, line.line} : (struct place){0};
}

static void place_procedures(const struct placer *placer)
{
    struct profile *profile = placer->profile;
    const struct gmon_run *run = placer->run;
    for (size_t i = 0; i < run->program.symbols.code.count && meter_step(&profile->meter, 1); i++) {
        uint32_t node = run->nodes.items[i];
        if (node == NO_ID)
            continue;
        struct procedure *procedure =
            &profile->procedures.items[profile->graph.nodes.items[node].procedure];
        struct source_line line = lines_at(placer->lines, procedure->address);
        procedure->place = (struct place){line.file, line.line};
    }
}

static void place_arcs(const struct placer *placer)
{
    const struct program *program = &placer->run->program;
    array_each (site, &placer->run->sites) {
        if (!meter_step(&placer->profile->meter, 1))
            return;
        size_t arc = (size_t)(site - placer->run->sites.items);
        const struct symbol *callee = site->callee < program->symbols.code.count
                                          ? &program->symbols.code.items[site->callee]
                                          : NULL;
        uint64_t address =
            program_call_site(program, site->from, program->executable.address_bytes, callee);
        placer->profile->graph.arcs.items[arc].site = to_place(lines_at(placer->lines, address));
    }
}

/* Returns the source line of a two-byte unit of code. If its two bytes are on different lines, the
 * second byte decides, provided that it is in the same procedure and the line table covers it. */
static struct source_line line_of_unit(struct lines *lines, const struct symbol *symbol,
                                       uint64_t unit)
{
    uint64_t first = unit * UNIT_BYTES;
    struct source_line line = lines_at(lines, first + 1 < symbol->end ? first + 1 : first);
    if (line.is_covered || first < symbol->start)
        return line;
    struct source_line first_byte_line = lines_at(lines, first);
    return first_byte_line.is_covered ? first_byte_line : line;
}

/* Splits a share by source line into placer->pieces. Returns how many of its units the line table
 * covers. */
static uint64_t split_by_line(struct placer *placer, const struct share *share)
{
    placer->pieces.count = 0;
    uint64_t covered_units = 0;
    for (uint64_t unit = share->address / UNIT_BYTES, end = unit + share->units; unit < end;) {
        struct source_line line = line_of_unit(placer->lines, share->symbol, unit);
        uint64_t next = line.end / UNIT_BYTES > unit ? line.end / UNIT_BYTES : unit + 1;
        next = next < end ? next : end;
        if (line.is_covered) {
            array_push(&placer->pieces, (struct piece){to_place(line), next - unit});
            covered_units += next - unit;
        }
        unit = next;
    }
    return covered_units;
}

/* Returns the slot of a node's line. A cost without a line is put in its procedure's file. */
static uint32_t line_slot(struct placer *placer, uint32_t node, struct place place)
{
    struct profile *profile = placer->profile;
    if (!place.line)
        place.file =
            profile->procedures.items[profile->graph.nodes.items[node].procedure].place.file;
    uint32_t line = graph_intern_line(profile, node, place);
    return profile->graph.lines.items[line].slot;
}

/* Divides a share among its source lines by their lengths. Units that the line table does not cover
 * get nothing, unless it covers none. The memo keeps the slot only if there is a single line. */
static void charge_lines(void *state, const struct share *share)
{
    struct placer *placer = state;
    uint32_t node = run_node(placer->run, share->symbol, share->address);
    if (node == NO_ID)
        return;
    uint32_t *slot = slot_memo_find(&placer->memo, share);
    if (*slot != TOTAL_SLOT) {
        share_sum_add(&placer->sum, *slot, share, 1);
        return;
    }
    uint64_t covered_units = split_by_line(placer, share);
    if (!covered_units) {
        struct place place =
            share->units ? (struct place){0} : to_place(lines_at(placer->lines, share->address));
        covered_units = 1;
        array_push(&placer->pieces, (struct piece){place, covered_units});
    }
    array_each (piece, &placer->pieces) {
        uint32_t piece_slot = line_slot(placer, node, piece->place);
        share_sum_add(&placer->sum, piece_slot, share,
                      (double)piece->units / (double)covered_units);
        *slot = placer->pieces.count == 1 ? piece_slot : TOTAL_SLOT;
    }
}

void run_add_lines(struct gmon_run *run, struct profile *profile)
{
    struct executable *executable = &run->program.executable;
    struct placer placer = {run, profile, lines_open(executable, profile->names),
                            .sum.costs = &run->costs};
    if (!placer.lines) {
        profile->remedies.symbols = lines_missing_advice(executable);
        profile_add_caveat(profile, "%s has no source lines that can be read: %s.",
                           path_basename(executable->path), profile->remedies.symbols);
        return;
    }
    place_procedures(&placer);
    place_arcs(&placer);
    array_each (bin, &profile->instructions->all)
        if (meter_step(&profile->meter, 1))
            bin->place = to_place(lines_at(placer.lines, bin->address + bin->bin_size / 2));
    placer.memo = slot_memo_for(run);
    shares_each(run, charge_lines, &placer);
    slot_memo_free(&placer.memo);
    share_sum_flush(&placer.sum);
    array_free(&placer.pieces);
    lines_close(placer.lines);
}
