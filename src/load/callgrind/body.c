#include "load/callgrind/body.h"

#include "base/array.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/callgrind/callees.h"
#include "load/callgrind/lines.h"
#include "load/callgrind/objects.h"
#include "load/callgrind/reader.h"
#include "model/cost_writer.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/values.h"

#include <inttypes.h>
#include <string.h>

void callgrind_leave_function(struct reader *reader)
{
    struct cell_sums *costs = &reader->own_costs;
    if (costs->cells.count)
        cost_writer_add(&reader->callgrind->costs, reader->part.thread,
                        reader->profile->graph.nodes.items[reader->node].slot,
                        (struct cells){costs->cells.items, costs->cells.count});
    cell_sums_clear(costs);
    reader->node = NO_ID;
}

static name_id intern_name(struct reader *reader, const char *text)
{
    return strcmp(text, UNKNOWN) == 0 ? NO_NAME : profile_intern(reader->profile, text);
}

static name_id find_numbered_name(const struct numbered_names *names, uint64_t number)
{
    return number < names->low_plus_one.count && names->low_plus_one.items[number]
               ? names->low_plus_one.items[number] - 1
               : map_get(&names->high, number);
}

static void define_number(struct reader *reader, enum name_table table, uint64_t number,
                          name_id name)
{
    struct numbered_names *names = &reader->names[table];
    /* A huge number goes into the map, so that the array grows no faster than the file. */
    if (number > 4096 + reader->text.input->line) {
        map_put(&names->high, number, name);
        return;
    }
    array_extend(&names->low_plus_one, (size_t)number + 1);
    names->low_plus_one.items[number] = name + 1;
}

/* "(12) name" defines a number, "(12)" uses it, and anything else is a name. */
static name_id read_name(struct reader *reader, enum name_table table, const char *text)
{
    const char *at = text = skip_blanks(text);
    uint64_t number;
    if (!scan_literal(&at, "(") || !scan_decimal(&at, &number) || !scan_literal(&at, ")"))
        return intern_name(reader, text);

    at = skip_blanks(at);
    name_id name =
        *at ? intern_name(reader, at) : find_numbered_name(&reader->names[table], number);
    if (*at)
        define_number(reader, table, number, name);
    if (name != NO_ID)
        return name;
    if (!reader->warned_of_name)
        profile_warn(reader->profile,
                     "%s:%" PRIu64 ": the name (%" PRIu64 ") was never defined; such names are %s",
                     reader->text.input->name, reader->text.input->line, number, UNKNOWN);
    reader->warned_of_name = true;
    return NO_NAME;
}

static void set_object(struct reader *reader, name_id name)
{
    callgrind_leave_function(reader);
    reader->function.object = name;
}

static void set_file(struct reader *reader, name_id name)
{
    callgrind_leave_function(reader);
    reader->function.file = reader->source_file = name;
    reader->has_function_file = true;
}

static void set_function(struct reader *reader, name_id name)
{
    callgrind_leave_function(reader);
    reader->function.name = name;
    if (reader->has_function_file)
        reader->source_file = reader->function.file;
    else
        reader->function.file = reader->source_file; /* Python's converters write only fi= */
}

static void set_source_file(struct reader *reader, name_id name)
{
    reader->source_file = name;
}

static void set_callee_object(struct reader *reader, name_id name)
{
    reader->callee.object = name;
    reader->has_callee_object = true;
}

static void set_callee_file(struct reader *reader, name_id name)
{
    reader->callee.file = name;
    reader->has_callee_file = true;
}

static void set_callee(struct reader *reader, name_id name)
{
    reader->callee.name = name;
}

static const struct setting {
    const char *key;
    enum name_table table;
    /* NULL if the line is read only for its "(12) name". */
    void (*set)(struct reader *reader, name_id name);
} settings[] = {
    {"cfn=", FUNCTION_NAMES, set_callee},  {"cfi=", FILE_NAMES, set_callee_file},
    {"fn=", FUNCTION_NAMES, set_function}, {"fl=", FILE_NAMES, set_file},
    {"fi=", FILE_NAMES, set_source_file},  {"fe=", FILE_NAMES, set_source_file},
    {"ob=", OBJECT_NAMES, set_object},     {"cob=", OBJECT_NAMES, set_callee_object},
    {"cfl=", FILE_NAMES, set_callee_file}, {"jfi=", FILE_NAMES, NULL},
    {"jfn=", FUNCTION_NAMES, NULL},        {"frfn=", FUNCTION_NAMES, NULL},
};

/* Fails with the cause, unless this is a last line without a newline. That only marks the file as
 * truncated, and returns true. */
static bool fail_unless_truncated(struct reader *reader, const char *cause)
{
    struct input *input = reader->text.input;
    reader->text.is_truncated |= input->line_lacks_newline;
    return input->line_lacks_newline || input_fail(input, "%s", cause);
}

static inline bool scan_number(const char **at, uint64_t *value)
{
    if ((*at)[0] == '0' && (*at)[1] == 'x') {
        *at += 2;
        return scan_hex(at, value);
    }
    if (is_digit(**at) && !is_digit((*at)[1])) {
        *value = (uint64_t)(*(*at)++ - '0');
        return true;
    }
    return scan_decimal(at, value);
}

/* Whether a word ends here. Skips the blanks after it. */
static inline bool scan_word_end(const char **at)
{
    const char *end = *at;
    *at = skip_blanks(end);
    return *at > end || !*end;
}

static bool read_call(struct reader *reader, const char *at)
{
    uint64_t count;
    at = skip_blanks(at);
    if (!scan_number(&at, &count) || !scan_word_end(&at))
        return fail_unless_truncated(reader, "the number of calls is not a 64-bit number");
    reader->call_pending = true;
    reader->call_count = (double)count;
    return true;
}

static const struct setting *find_setting(const char *line)
{
    for (const struct setting *each = settings; each < settings + COUNT_OF(settings); each++)
        if (*line == *each->key && starts_with(line, each->key))
            return each;
    return NULL;
}

bool callgrind_is_setting(const char *line)
{
    return starts_with(line, "calls=") || find_setting(line) || starts_with(line, "jump=") ||
           starts_with(line, "jcnd=") || starts_with(line, "rec=");
}

bool callgrind_read_setting(struct reader *reader, const char *line)
{
    if (scan_literal(&line, "calls="))
        return read_call(reader, line);
    const struct setting *setting = find_setting(line);
    if (!setting)
        return true; /* a jump, or a depth of recursion */
    name_id name = read_name(reader, setting->table, line + strlen(setting->key));
    if (setting->set)
        setting->set(reader, name);
    return true;
}

bool callgrind_is_cost_line(const char *line)
{
    return is_digit(*line) || *line == '+' || *line == '-' || *line == '*';
}

/* A position is absolute, or relative to the previous line's: "+3", "-3", or "*" for no change. */
static bool scan_position(const char **at, uint64_t *position)
{
    char sign = **at;
    uint64_t number = 0;
    *at += !is_digit(sign);
    if (sign == '*')
        return scan_word_end(at);
    if ((!is_digit(sign) && sign != '+' && sign != '-') || !scan_number(at, &number))
        return false;
    *position = sign == '+' ? *position + number : sign == '-' ? *position - number : number;
    return scan_word_end(at);
}

static inline bool scan_cost(const char **at, double *cost)
{
    char first = **at;
    /* Most costs are one digit and one blank. */
    if (is_digit(first) && (*at)[1] == ' ' && !is_blank((*at)[2])) {
        *cost = first - '0';
        *at += 2;
        return true;
    }
    uint64_t number = 0;
    *at += first == '-' || first == '+' || first == '.'; /* old Cachegrind's zero is a dot */
    if (first != '.' && !scan_number(at, &number))
        return false;
    *cost = first == '-' ? -(double)number : (double)number;
    return scan_word_end(at);
}

bool callgrind_scan_cost(const char **at, double *cost)
{
    return scan_cost(at, cost);
}

static struct place current_place(struct reader *reader)
{
    uint64_t line = reader->has_line_position ? reader->positions[reader->position_count - 1] : 0;
    if (line <= UINT32_MAX)
        return (struct place){reader->source_file, (uint32_t)line};
    if (!reader->warned_of_line)
        profile_warn(reader->profile,
                     "%s:%" PRIu64 ": a line number is out of range; such lines are unknown",
                     reader->text.input->name, reader->text.input->line);
    reader->warned_of_line = true;
    return (struct place){reader->source_file, 0};
}

/* Ends the pending call, and returns the slot of its arc. */
static uint32_t end_call(struct reader *reader, struct place site)
{
    struct function callee = {
        reader->has_callee_object ? reader->callee.object : reader->function.object,
        reader->has_callee_file ? reader->callee.file : reader->source_file,
        reader->callee.name,
    };
    struct call call = {reader->node, site, callee, 0};
    /* Callgrind omits the callee's object or file only if it is the caller's. Other writers omit
     * them freely, so there the caller's is only a guess. */
    if (reader->writer != CALLGRIND && callee.name)
        call.guessed = (reader->has_callee_object ? 0U : GUESSED_OBJECT) |
                       (reader->has_callee_file ? 0U : GUESSED_FILE);
    reader->call_pending = reader->has_callee_object = reader->has_callee_file = false;
    reader->part.has_calls = true;

    return callgrind_call_slot(reader->callgrind, call);
}

static void charge(struct reader *reader, uint32_t slot)
{
    cost_writer_add(&reader->callgrind->costs, reader->part.thread, slot,
                    (struct cells){reader->cells.items, reader->cells.count});
}

/* Adds the current costs to a source line and its instruction, unless lines are skipped. It also
 * notes the function's first line: the first with a cost in the function's own file. */
static void charge_line(struct reader *reader, struct place place)
{
    id_list *first_lines = &reader->callgrind->first_lines;
    array_extend(first_lines, (size_t)reader->node + 1);
    if (!first_lines->items[reader->node] && place.file == reader->function.file)
        first_lines->items[reader->node] = place.line;
    if (reader->text.load->options->skips_lines)
        return;
    charge(reader,
           callgrind_line_slot(&reader->callgrind->lines, reader->profile, reader->node, place));
    if (reader->has_address)
        charge(reader, callgrind_instruction_slot(reader, place));
}

/* Appends the line's nonzero costs to `cells`. */
static bool scan_cells(struct reader *reader, const char *at, enum side side)
{
    array_reserve(&reader->cells, reader->cells.count + reader->columns.count);
    for (size_t i = 0; *at; i++) {
        double cost;
        if (i == reader->columns.count)
            return input_fail(reader->text.input, "more costs than the %zu events", i);
        if (!scan_cost(&at, &cost))
            return fail_unless_truncated(reader, "a cost is not a 64-bit number");
        struct column *event = &reader->columns.items[i];
        if (cost < 0)
            reader->profile->metrics.items[event->metric].is_net = true;
        if (side == EXCLUSIVE)
            event->sum += cost;
        /* Avoids a branch, which would be mispredicted since zeros come at random. */
        reader->cells.items[reader->cells.count] =
            (struct cell){(uint16_t)column_index(event->metric, side), cost};
        reader->cells.count += cost != 0;
    }
    return true;
}

/* After calls=, the costs are inclusive costs of that call. Otherwise they are the function's own
 * costs on a line. */
static bool read_cost_columns(struct reader *reader, const char *at, struct place place)
{
    bool is_call = reader->call_pending;
    reader->cells.count = 0;
    if (is_call)
        array_push(&reader->cells, (struct cell){CALLS_COLUMN, reader->call_count});
    bool read = scan_cells(reader, at, is_call ? INCLUSIVE : EXCLUSIVE);
    if (is_call)
        charge(reader, end_call(reader, place));
    if (is_call || !reader->cells.count)
        return read;
    charge_line(reader, place);
    array_each (cell, &reader->cells)
        cell_sums_add(&reader->own_costs, cell->column, cell->value);
    return read;
}

bool callgrind_read_costs(struct reader *reader, const char *line)
{
    for (size_t i = 0; i < reader->position_count; i++)
        if (!*line || !scan_position(&line, &reader->positions[i]))
            return fail_unless_truncated(reader, "a position is missing, or is not a number");
    if (reader->node == NO_ID) {
        reader->node = callgrind_node(reader->callgrind, reader->function);
        /* Record a zero, so that a function without costs still gets a row. */
        cell_sums_add(&reader->own_costs, column_index(reader->columns.items->metric, EXCLUSIVE),
                      0);
    }
    return read_cost_columns(reader, line, current_place(reader));
}
