/* Folded stacks: one stack a line, outermost frame first, and then its weight. */
#include "load/folded/folded.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/file_queue.h"
#include "load/folded/lines.h"
#include "load/rank_files.h"
#include "load/stack_files.h"
#include "load/text.h"
#include "model/merger.h"
#include "model/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The procedure and source line that are parsed from a frame's text. */
struct frame {
    uint32_t procedure;
    struct place place; /* the source line, if the text has one */
};

/* A node of the tree, and the line from which its frame calls the next. */
struct position {
    uint32_t node;
    struct place place;
};

/* A frame of the previous stack, and where its text ends. */
struct previous_frame {
    size_t end;
    struct position position;
};

/* A stack whose last frame ends in a number. That number is the first of two weights, as
 * difffolded.pl writes them, if every stack has one. Otherwise it is part of the name. */
struct undecided_stack {
    uint32_t thread;
    struct position caller;
    name_id last_frame;
    double weight;
};

/* A line with a single frame, which may be a log message instead. That is decided at the end of
 * its file. */
struct suspect_line {
    name_id text;
    double weight;
    uint64_t line;
};

struct folded {
    struct profile *profile;
    struct merger merger;
    ARRAY(struct frame) frames; /* by the name_id of their text */
    ARRAY(char) previous_text;  /* the callers in the previous stack */
    ARRAY(struct previous_frame) previous_frames;
    ARRAY(struct undecided_stack) undecided;
    ARRAY(struct suspect_line) suspect_lines; /* of the file being read */
    bool has_single_weights;                  /* some line had only one weight */
    uint32_t thread;                          /* of the file being read */
    bool has_fraction;                        /* some weight is not a whole number */
    double min_weight;                        /* the smallest that is above 0 */
};

/* Parses py-spy's "name (file:line)" or "name (file)", and reduces `size` to the name. */
static bool split_place(struct profile *profile, const char *text, size_t *size,
                        struct place *place)
{
    const char *open = strstr(text, " (");
    if (!open || open == text || !ends_with(text, ")"))
        return false;
    const char *file = open + strlen(" (");
    const char *end = text + strlen(text) - 1;
    const char *colon = strrchr(file, ':');
    const char *at = colon ? colon + 1 : file;
    uint64_t line = 0;
    if (colon && colon > file && scan_decimal(&at, &line) && at == end && line <= UINT32_MAX)
        end = colon;
    else if (ends_with(text, ".py)") || (*file == '<' && ends_with(text, ">)")))
        line = 0;
    else
        return false;
    *size = (size_t)(open - text);
    *place =
        (struct place){profile_intern_bytes(profile, file, (size_t)(end - file)), (uint32_t)line};
    return true;
}

static struct frame parse_frame(struct profile *profile, const char *text)
{
    /* The suffixes by which flame graph tools mark kernel, JIT, inlined and waker frames. */
    static const struct {
        const char *suffix, *module;
    } annotations[] = {{"_[k]", "[kernel]"}, {"_[j]", "[jit]"}, {"_[0]", "[jit]"},
                       {"_[1]", "[jit]"},    {"_[i]", ""},      {"_[w]", ""}};

    struct procedure procedure = {0};
    struct place place = {0};
    text = *text ? text : "[unknown]";
    size_t size = strlen(text);
    for (size_t i = 0; i < COUNT_OF(annotations); i++)
        if (ends_with(text, annotations[i].suffix) && strcmp(text, annotations[i].suffix) != 0) {
            size -= strlen(annotations[i].suffix);
            procedure.module = profile_intern(profile, annotations[i].module);
        }
    if (split_place(profile, text, &size, &place))
        procedure.place.file = place.file;
    procedure.name = profile_intern_bytes(profile, text, size);
    return (struct frame){profile_intern_procedure(profile, procedure),
                          place.line ? place : (struct place){0}};
}

static struct position enter_frame(struct folded *folded, struct position caller, const char *text,
                                   size_t size)
{
    struct profile *profile = folded->profile;
    name_id text_id = profile_intern_bytes(profile, text, size);
    array_extend(&folded->frames, (size_t)text_id + 1);
    struct frame *frame = &folded->frames.items[text_id];
    if (frame->procedure == NO_PROCEDURE)
        *frame = parse_frame(profile, profile_text(profile, text_id));
    struct scope scope = {caller.node, KIND_PROCEDURE, frame->procedure, .place = caller.place};
    return (struct position){merger_intern_child(&folded->merger, scope), frame->place};
}

/* Files are usually sorted, so a stack shares most frames with the previous one. Keeps those, and
 * returns the length of their text. */
static size_t keep_shared_frames(struct folded *folded, const char *callers, size_t size)
{
    size_t shared = 0;
    size_t count = 0;
    array_each (previous_frame, &folded->previous_frames) {
        if (previous_frame->end > size ||
            memcmp(callers + shared, folded->previous_text.items + shared,
                   previous_frame->end - shared) != 0)
            break;
        shared = previous_frame->end;
        count++;
    }
    folded->previous_frames.count = count;
    array_extend(&folded->previous_text, size);
    if (size > shared)
        memcpy(folded->previous_text.items + shared, callers + shared, size - shared);
    return shared;
}

/* Adds the path of `callers` to the tree, and returns its last node. Each frame in the text ends in
 * a semicolon. */
static struct position enter_callers(struct folded *folded, const char *callers, size_t size)
{
    size_t at = keep_shared_frames(folded, callers, size);
    struct position position = folded->previous_frames.count
                                   ? array_last(&folded->previous_frames).position
                                   : (struct position){0};
    while (at < size && profile_is_ok(folded->profile)) {
        size_t end = (size_t)((const char *)memchr(callers + at, ';', size - at) - callers);
        position = enter_frame(folded, position, callers + at, end - at);
        at = end + 1;
        array_push(&folded->previous_frames, (struct previous_frame){at, position});
    }
    return position;
}

static void add_cost(struct folded *folded, uint32_t thread, struct position at, uint32_t metric,
                     double weight)
{
    uint32_t node = at.node;
    if (at.place.line)
        node = merger_intern_child(&folded->merger,
                                   (struct scope){node, KIND_LINE, .place = at.place});
    folded->has_fraction |= weight != floor(weight);
    if (weight > 0 && (folded->min_weight == 0 || weight < folded->min_weight))
        folded->min_weight = weight;
    merger_add_cost(&folded->merger, thread, node, metric, weight);
}

/* Adds the undecided stacks. If they have two weights, metric 0 is "before" and 1 is "after". */
static void resolve_undecided(struct folded *folded)
{
    array_each (stack, &folded->undecided) {
        const char *frame = profile_text(folded->profile, stack->last_frame);
        size_t size = strlen(frame);
        double first_weight = 0;
        bool two_weights = !folded->has_single_weights && split_weight(frame, &size, &first_weight);
        struct position at = enter_frame(folded, stack->caller, frame, size);
        if (two_weights)
            add_cost(folded, stack->thread, at, 0, first_weight);
        add_cost(folded, stack->thread, at, two_weights ? 1 : 0, stack->weight);
    }
    array_free(&folded->undecided);
}

static void add_stack(struct folded *folded, const char *stack, size_t size, double weight)
{
    if (size && stack[size - 1] == ';')
        size--;
    const char *separator = memrchr(stack, ';', size);
    const char *frame = separator ? separator + 1 : stack;
    size_t frame_size = size - (size_t)(frame - stack);
    struct position caller = enter_callers(folded, stack, size - frame_size);

    size_t name_size = frame_size;
    double first_weight;
    if (!folded->has_single_weights && split_weight(frame, &name_size, &first_weight) &&
        name_size) {
        name_id name = profile_intern_bytes(folded->profile, frame, frame_size);
        array_push(&folded->undecided,
                   (struct undecided_stack){folded->thread, caller, name, weight});
        return;
    }
    folded->has_single_weights = true;
    resolve_undecided(folded);
    add_cost(folded, folded->thread, enter_frame(folded, caller, frame, frame_size), 0, weight);
}

/* Describes the lines of a file that are certainly stacks. */
struct sure_stacks {
    uint64_t first_line, last_line;
    double total_weight;
    bool has_callers; /* one of them has several frames */
};

/* Decides whether a suspect line is a stack rather than a job's log message. Such messages come
 * before or after the stacks, or end in a number above the sum of their weights. But a line is
 * always a stack if its text is a known frame, or if no stack of its file has callers. */
static bool is_stack(const struct folded *folded, const struct suspect_line *line,
                     struct sure_stacks sure_stacks)
{
    bool is_known_frame = line->text < folded->frames.count &&
                          folded->frames.items[line->text].procedure != NO_PROCEDURE;
    return is_known_frame || !sure_stacks.has_callers ||
           (line->line > sure_stacks.first_line && line->line < sure_stacks.last_line &&
            line->weight <= sure_stacks.total_weight);
}

static void resolve_suspect_lines(struct folded *folded, struct text *text,
                                  struct sure_stacks sure_stacks)
{
    array_each (line, &folded->suspect_lines) {
        const char *stack = profile_text(folded->profile, line->text);
        if (is_stack(folded, line, sure_stacks))
            add_stack(folded, stack, strlen(stack), line->weight);
        else
            text_skip(text, line->line);
    }
    array_free(&folded->suspect_lines);
}

static bool read_file(struct folded *folded, struct text text)
{
    struct sure_stacks sure_stacks = {0};
    bool has_stack = false;
    size_t size;
    double weight;
    for (const char *line; (line = text_line(&text, &size));) {
        if (is_comment_or_blank(line))
            continue;
        if (split_weight(line, &size, &weight)) {
            const char *stack = size ? skip_blanks(line) : line;
            size -= (size_t)(stack - line);
            uint64_t line_number = text.input->line;
            has_stack = true;
            if (may_be_log_message(stack, size)) {
                name_id name = profile_intern_bytes(folded->profile, stack, size);
                array_push(&folded->suspect_lines,
                           (struct suspect_line){name, weight, line_number});
                continue;
            }
            add_stack(folded, stack, size, weight);
            sure_stacks =
                (struct sure_stacks){sure_stacks.first_line ? sure_stacks.first_line : line_number,
                                     line_number, sure_stacks.total_weight + weight,
                                     sure_stacks.has_callers || has_several_frames(stack, size)};
        } else if (text.input->line_lacks_newline) {
            text.is_truncated = true;
        } else {
            text_skip(&text, text.input->line);
        }
    }
    resolve_suspect_lines(folded, &text, sure_stacks);
    if (!has_stack)
        fail(text.input->error, "%s: unknown format; no line ends in the weight of a folded stack",
             text.input->name);
    return text_close(&text, "a stack with a weight");
}

/* Warns if the files come from different programs. A stack's root frame names the program. It is
 * cut at its first digit, since some tools append a process id. */
static void compare_programs(struct folded *folded, const struct load *load)
{
    struct profile *profile = folded->profile;
    const scope_list *nodes = &folded->merger.nodes;
    name_id *programs = allocate(nodes->count, sizeof *programs);
    for (size_t at = 1; at < nodes->count; at++) {
        const struct scope *node = &nodes->items[at];
        const char *name = profile_text(profile, profile->procedures.items[node->procedure].name);
        programs[at] = node->parent
                           ? programs[node->parent]
                           : profile_intern_bytes(profile, name, strcspn(name, "0123456789"));
    }
    stack_files_check_programs(load, &folded->merger, programs);
    free(programs);
}

static void finish_profile(struct folded *folded, const struct load *load)
{
    /* Any sampled run has some rare stack. If even the smallest weight is large, the weights are
     * periods or amounts, not sample counts. */
    enum { MAX_SAMPLES_OF_RAREST = 10000 };
    struct profile *profile = folded->profile;
    resolve_undecided(folded);
    bool are_samples = !folded->has_fraction && folded->min_weight < MAX_SAMPLES_OF_RAREST;
    struct metric metric = {.name = folded->has_single_weights ? "samples" : "before",
                            .period = are_samples,
                            .is_sampled = are_samples};
    profile_add_metric(profile, metric);
    metric.name = "after";
    if (!folded->has_single_weights)
        profile->default_metric = profile_add_metric(profile, metric);
    rank_files_add_caveat(load, "stacks");
    if (load->input_count > 1)
        compare_programs(folded, load);
    merger_commit(&folded->merger);
}

static bool load_folded(struct load *load)
{
    struct profile *profile = load->profile;
    struct folded folded = {profile, .merger.profile = profile};
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; (input = file_queue_next(queue));) {
        struct thread identity = rank_file_identity(load, file_queue_position(queue));
        if (identity.file)
            folded.thread = profile_add_thread(profile, identity);
        read_file(&folded, text_open(load, input));
    }
    if (file_queue_close(queue))
        finish_profile(&folded, load);
    merger_free(&folded.merger);
    array_free(&folded.frames);
    array_free(&folded.previous_text);
    array_free(&folded.previous_frames);
    array_free(&folded.undecided);
    return !failed(load->error);
}

static void find(const struct directory *directory, path_list *files)
{
    list_files_matching(files, directory, "*.folded");
}

const struct loader folded_loader = {"stacks", starts_as_folded, load_folded, .find = find};
