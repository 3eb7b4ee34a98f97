#include "view/assembly.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "machine/mnemonic.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "study/shapes/instruction_parts.h"
#include "symbols/binary.h"
#include "view/ranking.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

struct instruction_row {
    const struct instruction *instruction;
    const struct row *row;
};

typedef ARRAY(struct instruction_row) instruction_rows;

static int by_address(const void *left, const void *right)
{
    const struct instruction *a = ((const struct instruction_row *)left)->instruction;
    const struct instruction *b = ((const struct instruction_row *)right)->instruction;
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a, b);
}

/* Lists the rows whose instructions are in the open binary, by address. Adds the ids of those
 * instructions to `instructions`. */
static instruction_rows list_instruction_rows(const struct assembly *assembly,
                                              id_list *instructions)
{
    instruction_rows entries = {0};
    struct rows rows = row_known_children(&assembly->costs->root);
    for (uint32_t i = 0; i < rows.count; i++) {
        const struct part *part = row_part(rows.at[i]);
        const struct instruction *instruction = instruction_of_part(assembly->study->runs, part);
        if (instruction->file != assembly->reader.file)
            continue;
        array_push(&entries, (struct instruction_row){instruction, rows.at[i]});
        array_push(instructions, part->instructions[0]);
    }
    array_sort(&entries, by_address);
    return entries;
}

/* The state of filling assembly->lines. */
struct writer {
    struct assembly *assembly;
    struct place place;      /* of the last source line */
    struct loop_marks loops; /* the loops that continue below the last line */
    binary_frame_list frames;
};

/* Adds a line of code, and before it a source line if the code starts a new one. The binary's debug
 * information, where it has a line, overrides the place that the profile gives. */
static void add_code(struct writer *writer, struct assembly_line line)
{
    struct assembly *assembly = writer->assembly;
    if (assembly->reader.binary && line.text && !line.shares_row) {
        binary_frames_at(assembly->reader.binary, line.address, &writer->frames);
        struct source_place found = writer->frames.items->place;
        line.place = found.line ? (struct place){found.file, found.line} : line.place;
    }
    if (line.place.line &&
        (line.place.line != writer->place.line || line.place.file != writer->place.file)) {
        array_push(&assembly->lines,
                   (struct assembly_line){ASSEMBLY_SOURCE, line.place, .loops = writer->loops});
        writer->place = line.place;
    }
    array_push(&assembly->lines, line);
    for (size_t level = 0; level < LOOP_LEVELS; level++) {
        enum loop_mark mark = line.loops.levels[level];
        writer->loops.levels[level] = mark == LOOP_TOP || mark == LOOP_SIDE ? LOOP_SIDE : LOOP_NONE;
    }
}

/* Adds a line for a cost whose address matches no disassembled instruction. */
static void add_address(struct writer *writer, const struct instruction_row *entry)
{
    add_code(writer, (struct assembly_line){ASSEMBLY_CODE, entry->instruction->place, writer->loops,
                                            entry->instruction->address, .row = entry->row});
}

/* Merges the disassembly and the rows, which are both sorted by address, into assembly->lines. */
static void write_lines(struct assembly *assembly, const instruction_rows *entries)
{
    const struct disassembly *disassembly = &assembly->reader.disassembly;
    struct loop_marks *loops = loops_find(disassembly);
    struct writer writer = {.assembly = assembly};
    size_t next = 0;
    for (size_t at = 0, bin_end = 0; at < disassembly->operations.count; at++) {
        const struct operation *operation = &disassembly->operations.items[at];
        struct assembly_line line = {ASSEMBLY_CODE, .loops = loops[at], operation->address,
                                     operation->text, .shares_row = at < bin_end};
        while (!line.row && next < entries->count &&
               entries->items[next].instruction->address <= operation->address) {
            const struct instruction_row *entry = &entries->items[next++];
            size_t end = code_reader_span(&assembly->reader, entry->instruction).end;
            if (end <= at) {
                add_address(&writer, entry);
                continue;
            }
            line.row = entry->row;
            line.place = entry->instruction->place;
            line.shares_row = false;
            bin_end = end;
        }
        add_code(&writer, line);
    }
    while (next < entries->count)
        add_address(&writer, &entries->items[next++]);
    array_free(&writer.frames);
    free(loops);
}

void assembly_show(struct assembly *assembly, struct study *study, struct hot_instruction spot,
                   const struct source_hints *hints)
{
    const struct run *run = &study->runs[THIS_RUN];
    uint32_t file = run->profile->instructions->all.items[spot.instruction].file;
    if (!assembly->study || assembly->reader.file != file) {
        assembly_close(assembly);
        *assembly = (struct assembly){study, .hints = hints};
        code_reader_open(&assembly->reader, run->profile, file);
    } else if (assembly->host_procedure == spot.host) {
        return;
    }
    assembly->host_procedure = spot.host;
    view_free(assembly->costs);
    assembly->costs = view_new(
        study, (struct layout){VIEW_FLAT, BY_INSTRUCTION, NULL, run, spot.host},
        (struct sort_order){.metric = study->first_metric}, NULL, NULL, &(struct error){0});
    id_list instructions = {0};
    instruction_rows entries = list_instruction_rows(assembly, &instructions);
    code_reader_read(&assembly->reader, &instructions, WHOLE_SYMBOLS, study->progress,
                     &study->error);
    assembly->lines.count = 0;
    write_lines(assembly, &entries);
    array_free(&entries);
    array_free(&instructions);
}

void assembly_close(struct assembly *assembly)
{
    code_reader_close(&assembly->reader);
    view_free(assembly->costs);
    array_free(&assembly->lines);
    array_each (source, &assembly->sources)
        source_close(source);
    array_free(&assembly->sources);
    *assembly = (struct assembly){0};
}

size_t assembly_find(const struct assembly *assembly, uint32_t instruction)
{
    array_each (line, &assembly->lines)
        if (line->row && row_part(line->row)->instructions[0] == instruction)
            return (size_t)(line - assembly->lines.items);
    return 0;
}

double assembly_cost(const struct assembly_line *line, uint32_t column)
{
    return line->row ? fmax(0, fabs(line->row->values[column])) : 0;
}

double assembly_max_cost(const struct assembly *assembly, uint32_t column)
{
    double max = 0;
    array_each (line, &assembly->lines)
        max = fmax(max, assembly_cost(line, column));
    return max;
}

ranked_list assembly_hot_lines(const struct assembly *assembly, uint32_t column)
{
    ranked_list lines = {0};
    for (uint32_t at = 0; at < assembly->lines.count; at++)
        array_push(&lines, (struct ranked){assembly_cost(&assembly->lines.items[at], column), at});
    ranking_sort(&lines);
    return lines;
}

const char *assembly_source_text(struct assembly *assembly, struct place place)
{
    const char *recorded = profile_text(assembly->reader.profile, place.file);
    if (!source_is_file_name(recorded))
        return "";
    size_t at = 0;
    while (at < assembly->sources.count && assembly->sources.items[at].recorded_path != recorded)
        at++;
    if (at == assembly->sources.count) {
        array_extend(&assembly->sources, at + 1);
        source_read(&assembly->sources.items[at], assembly->study, recorded, assembly->hints);
    }
    const struct source *source = &assembly->sources.items[at];
    return place.line <= source->lines.count ? skip_blanks(source->lines.items[place.line - 1])
                                             : "";
}

struct vector_use assembly_vector_use(const struct assembly *assembly, const double *costs)
{
    struct vector_use use = {.widths = {{SCALABLE_BITS, 0}, {512, 0}, {256, 0}, {128, 0}, {64, 0}}};
    array_each (line, &assembly->lines) {
        double cost = line->row ? costs[row_part(line->row)->instructions[0]] : 0;
        use.total += cost;
        if (cost == 0 || !line->text)
            continue;
        /* A bin's cost is divided evenly among its instructions. */
        size_t bin_size = 1;
        while (line + bin_size <= &array_last(&assembly->lines) && line[bin_size].shares_row)
            bin_size++;
        for (size_t at = 0; at < bin_size; at++) {
            struct instruction_traits traits = mnemonic_traits(line[at].text);
            uint16_t bits = traits.vector_bits;
            use.undecoded += traits.is_undecoded ? cost / (double)bin_size : 0;
            use.is_estimated |= at && bits != mnemonic_traits(line->text).vector_bits;
            for (size_t i = 0; i < COUNT_OF(use.widths); i++)
                use.widths[i].cost += use.widths[i].bits == bits ? cost / (double)bin_size : 0;
        }
    }
    return use;
}
