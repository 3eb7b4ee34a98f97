/* Folded stacks: one stack a line, outermost frame first, and then its weight. */
#include "load/folded/folded.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/file_queue.h"
#include "load/rank_files.h"
#include "load/stack_files.h"
#include "load/text.h"
#include "model/merger.h"
#include "model/profile.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Splits the last word off a text if it is a weight, leaving the size of what stands before. */
static bool split_weight(const char *text, size_t *size, double *weight)
{
    const char *end = text + trimmed_size(text, *size);
    const char *word = end;
    while (word > text && !is_blank(word[-1]))
        word--;
    const char *at = word;
    if (word == text || *word == '-' || *word == '+' || !scan_real(&at, weight) || at != end ||
        *weight > (double)UINT64_MAX)
        return false;
    *size = trimmed_size(text, (size_t)(word - text));
    return true;
}

static bool is_path(const char *stack, size_t size)
{
    const char *separator = memchr(stack, ';', size);
    return separator && separator + 1 < stack + size && !is_blank(separator[1]);
}

/* A thread may give itself a name that starts with #, as in "#1 burner". */
static bool is_comment_or_blank(const char *line)
{
    line = skip_blanks(line);
    if (*line != '#')
        return !*line;
    size_t size = strlen(line);
    double weight;
    return is_blank(line[1]) || !split_weight(line, &size, &weight) ||
           !(is_path(line, size) || is_digit(line[1]));
}

/* The format has no signature, so the probe weighs what speaks for it and against it. */
struct evidence {
    size_t stacks, others;
    size_t paths, others_after_path; /* a path is a stack of several frames */
    size_t words;                    /* stacks of one frame without a blank */
    bool has_letter;
};

static void weigh_line(struct evidence *evidence, const char *line, size_t size, bool is_torn)
{
    enum { LONGER_THAN_PROSE = 1 << 16 };
    double weight;
    if (split_weight(line, &size, &weight) || (is_torn && size > LONGER_THAN_PROSE)) {
        evidence->stacks++;
        evidence->paths += is_path(line, size);
        evidence->words += size && strcspn(line, " \t") >= size;
        for (size_t at = 0; at < size && !evidence->has_letter; at++)
            evidence->has_letter = isalpha((unsigned char)line[at]) || line[at] & 0x80;
    } else {
        evidence->others++;
        evidence->others_after_path += evidence->paths > 0;
    }
}

static bool probe(const struct head *head)
{
    struct evidence evidence = {0};
    struct head_lines lines = head_lines_open(head);
    size_t size;
    for (const char *line; (line = head_lines_next(&lines, &size));)
        if (!is_comment_or_blank(line))
            weigh_line(&evidence, line, size, !lines.next);
    head_lines_close(&lines);

    if (evidence.paths)
        return evidence.others_after_path <= 2 * evidence.stacks;
    bool is_text = !memchr(head->bytes.at, '\0', head->bytes.size);
    return is_text && evidence.has_letter &&
           (!evidence.others || evidence.words >= evidence.others);
}

/* A stack whose last frame ends in a number. Only the whole input tells whether that number is
 * part of the name, or the first of two weights. */
struct undecided {
    uint32_t thread, parent;
    name_id last_frame;
    double weight;
};

/* A frame of the previous stack: where its text ends, and its node. */
struct step {
    size_t end;
    uint32_t node;
};

struct folded {
    struct profile *profile;
    struct merger merger;
    id_list procedures; /* by the name of a frame as it is written */
    ARRAY(char) previous;
    ARRAY(struct step) steps;
    ARRAY(struct undecided) undecided;
    bool one_weight; /* some line had only one */
    uint32_t thread; /* the file being read */
    bool has_fraction;
    double least_weight; /* above 0 */
};

static struct procedure describe_frame(struct profile *profile, const char *text)
{
    static const struct {
        const char *suffix, *module;
    } marks[] = {{"_[k]", "[kernel]"}, {"_[j]", "[jit]"}, {"_[0]", "[jit]"},
                 {"_[1]", "[jit]"},    {"_[i]", ""},      {"_[w]", ""}};

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (ends_with(text, marks[i].suffix) && strcmp(text, marks[i].suffix) != 0)
            return (struct procedure){
                .name = profile_span(profile, text, strlen(text) - strlen(marks[i].suffix)),
                .module = profile_name(profile, marks[i].module)};
    return (struct procedure){.name = profile_name(profile, *text ? text : "[unknown]")};
}

static uint32_t enter_frame(struct folded *folded, uint32_t parent, const char *text, size_t size)
{
    struct profile *profile = folded->profile;
    name_id written = profile_span(profile, text, size);
    array_extend(&folded->procedures, (size_t)written + 1);
    uint32_t *procedure = &folded->procedures.items[written];
    if (*procedure == NO_PROCEDURE)
        *procedure =
            profile_procedure(profile, describe_frame(profile, profile_text(profile, written)));
    return merger_child(&folded->merger,
                        (struct scope){parent, KIND_PROCEDURE, .procedure = *procedure});
}

/* Files are mostly sorted, so most frames are those of the previous line. Returns their size. */
static size_t keep_shared_steps(struct folded *folded, const char *callers, size_t size)
{
    size_t shared = 0;
    size_t count = 0;
    array_each (step, &folded->steps) {
        if (step->end > size ||
            memcmp(callers + shared, folded->previous.items + shared, step->end - shared) != 0)
            break;
        shared = step->end;
        count++;
    }
    folded->steps.count = count;
    array_extend(&folded->previous, size);
    if (size > shared)
        memcpy(folded->previous.items + shared, callers + shared, size - shared);
    return shared;
}

/* The node of some frames that each end in a semicolon. */
static uint32_t enter_callers(struct folded *folded, const char *callers, size_t size)
{
    size_t at = keep_shared_steps(folded, callers, size);
    uint32_t node = folded->steps.count ? array_last(&folded->steps).node : 0;
    while (at < size && profile_within_limits(folded->profile)) {
        size_t end = (size_t)((const char *)memchr(callers + at, ';', size - at) - callers);
        node = enter_frame(folded, node, callers + at, end - at);
        at = end + 1;
        array_push(&folded->steps, (struct step){at, node});
    }
    return node;
}

static void charge(struct folded *folded, uint32_t thread, uint32_t node, uint32_t metric,
                   double weight)
{
    folded->has_fraction |= weight != floor(weight);
    if (weight > 0 && (folded->least_weight == 0 || weight < folded->least_weight))
        folded->least_weight = weight;
    merger_charge(&folded->merger, thread, node, metric, weight);
}

static void settle_undecided(struct folded *folded)
{
    array_each (stack, &folded->undecided) {
        const char *frame = profile_text(folded->profile, stack->last_frame);
        size_t size = strlen(frame);
        double before = 0;
        bool two_weights = !folded->one_weight && split_weight(frame, &size, &before);
        uint32_t node = enter_frame(folded, stack->parent, frame, size);
        if (two_weights)
            charge(folded, stack->thread, node, 0, before);
        charge(folded, stack->thread, node, two_weights, stack->weight);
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
    uint32_t parent = enter_callers(folded, stack, size - frame_size);

    size_t name_size = frame_size;
    double before;
    if (!folded->one_weight && split_weight(frame, &name_size, &before) && name_size) {
        name_id name = profile_span(folded->profile, frame, frame_size);
        array_push(&folded->undecided, (struct undecided){folded->thread, parent, name, weight});
        return;
    }
    folded->one_weight = true;
    settle_undecided(folded);
    charge(folded, folded->thread, enter_frame(folded, parent, frame, frame_size), 0, weight);
}

static bool read_file(struct folded *folded, struct text text)
{
    bool has_stack = false;
    size_t size;
    double weight;
    for (const char *line; (line = text_line(&text, &size));) {
        if (is_comment_or_blank(line))
            continue;
        if (split_weight(line, &size, &weight)) {
            size_t indent = size ? (size_t)(skip_blanks(line) - line) : 0;
            add_stack(folded, line + indent, size - indent, weight);
            has_stack = true;
        } else if (text.input->unterminated) {
            text.cut = true;
        } else {
            text_skip(&text, text.input->line);
        }
    }
    if (!has_stack)
        fail(text.input->error, "%s: unknown format; no line ends in the weight of a folded stack",
             text.input->name);
    return text_close(&text, "a stack with a weight");
}

/* A root tells the program, once the ids that some tools append to it are cut off. */
static void compare_programs(struct folded *folded, const struct load *load)
{
    struct profile *profile = folded->profile;
    const scope_list *nodes = &folded->merger.nodes;
    name_id *programs = allocate(nodes->count, sizeof *programs);
    for (size_t at = 1; at < nodes->count; at++) {
        const struct scope *node = &nodes->items[at];
        const char *name = profile_text(profile, profile->procedures.items[node->procedure].name);
        programs[at] = node->parent ? programs[node->parent]
                                    : profile_span(profile, name, strcspn(name, "0123456789"));
    }
    stack_files_compare(load, &folded->merger, programs);
    free(programs);
}

static void commit(struct folded *folded, const struct load *load)
{
    /* Some stack of a sampled run is rare. If none is, the weights are periods or amounts. */
    enum { MOST_SAMPLES_OF_RAREST = 10000 };
    struct profile *profile = folded->profile;
    settle_undecided(folded);
    struct metric metric = {.name = folded->one_weight ? "samples" : "before",
                            .period = !folded->has_fraction &&
                                      folded->least_weight < MOST_SAMPLES_OF_RAREST};
    profile_add_metric(profile, metric);
    metric.name = "after";
    if (!folded->one_weight)
        profile->first_metric = profile_add_metric(profile, metric);
    rank_files_explain(load, "stacks");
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
        struct thread rank = rank_file_identity(load, file_queue_position(queue));
        if (rank.file)
            folded.thread = profile_add_thread(profile, rank);
        read_file(&folded, text_open(load, input));
    }
    if (file_queue_close(queue))
        commit(&folded, load);
    merger_free(&folded.merger);
    array_free(&folded.procedures);
    array_free(&folded.previous);
    array_free(&folded.steps);
    array_free(&folded.undecided);
    return !failed(load->error);
}

static void find(const char *directory, path_list *files)
{
    list_files_matching(files, directory, "*.folded");
}

const struct loader folded_loader = {"stacks", probe, load_folded, .find = find};
