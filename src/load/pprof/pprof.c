#include "load/pprof/pprof.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/protobuf.h"
#include "base/scan.h"
#include "load/file_queue.h"
#include "load/pprof/about.h"
#include "load/pprof/code.h"
#include "load/pprof/exact.h"
#include "load/pprof/fields.h"
#include "load/pprof/labels.h"
#include "load/pprof/proto.h"
#include "load/rank_files.h"
#include "load/text.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/tally.h"

#include <inttypes.h>

/* Returns the name of an older format that pprof can convert, or NULL. */
static const char *older_format(const struct head *head)
{
    static const char *const texts[] = {"heap profile:",      "--- heapz",
                                        "--- contentionz",    "--- threadz",
                                        "goroutine profile:", "threadcreate profile:"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (starts_with(head->text, texts[i]))
            return "one of pprof's older text profiles";
    /* A gperftools profile starts with the words 0, 3 and 0. */
    const unsigned char *at = head->bytes.at;
    for (size_t width = 4; width <= 8 && bytes_in_bounds(head->bytes, 0, 3, width); width *= 2)
        for (enum byte_order order = ENDIAN_LITTLE; order <= ENDIAN_BIG; order++)
            if (!read_unsigned(at, width, order) && read_unsigned(at + width, width, order) == 3 &&
                !read_unsigned(at + 2 * width, width, order))
                return "a gperftools CPU profile";
    return NULL;
}

static bool is_value_type(struct bytes message)
{
    struct wire_field field;
    bool has_field = false;
    while (wire_read_field(&message, &field) == WIRE_OK) {
        if (field.number > TYPE_UNIT || field.type != WIRE_VARINT)
            return false;
        has_field = true;
    }
    return has_field && !message.size;
}

/* The format has no signature. The start of the file may be too short to reach the sample types,
 * but no other kind of file parses as a thousand valid fields. */
static bool is_profile_proto(struct bytes head)
{
    enum { ENOUGH_FIELDS = 1000 };
    struct wire_field field;
    size_t known_fields = 0;
    bool has_type = false;
    enum wire_status status;
    while ((status = wire_read_field(&head, &field)) == WIRE_OK && proto_has_expected_type(field)) {
        has_type |= (field.number == PROFILE_TYPE || field.number == PROFILE_PERIOD_TYPE) &&
                    is_value_type(field.bytes);
        /* These fields hold messages. One that starts with a field number below 4 starts with a
         * control character, which text seldom does. */
        known_fields += field.number > PROFILE_TYPE && field.number < PROFILE_STRING &&
                        field.bytes.size && field.bytes.at[0] < ' ';
    }
    return (has_type && (status == WIRE_EOF || status == WIRE_TRUNCATED)) ||
           known_fields >= ENOUGH_FIELDS;
}

static bool probe(const struct head *head)
{
    return older_format(head) || is_profile_proto(head->bytes);
}

struct samples {
    struct merger *merger;
    struct proto proto;
    struct code code;
    struct labels labels;
    id_list metrics; /* by sample type: its metric in the profile */
    bool is_from_proftree;
    size_t steps, references; /* the steps and locations of all stacks so far, to limit the work */

    /* The fields of the current sample. */
    number_list locations, values;
};

/* Adds the current sample's stack to the tree. Returns its innermost node, or 0 if it is empty, and
 * sets `place` to the source line in that node. A frame that matches drop_frames ends the stack,
 * but only after a location without such a frame, so that no stack is dropped whole. */
static uint32_t enter_stack(struct samples *samples, struct place *place)
{
    /* Limit the work, since every byte of a file could refer to a location with thousands of
     * inlined calls. */
    enum { STEP_WEIGHT = 4 };
    uint32_t node = 0;
    bool may_drop = false;
    samples->references += samples->locations.count;
    for (size_t at = samples->locations.count; at--;) {
        uint32_t position = map_get(&samples->code.positions, samples->locations.items[at]);
        if (position == NO_ID) {
            proto_fail(&samples->proto, "location %" PRIu64 " is used, but not defined",
                       samples->locations.items[at]);
            break;
        }
        const struct code_location *location = &samples->code.locations.items[position];
        samples->steps += location->end - location->first;
        if ((may_drop && location->starts_dropped) ||
            !profile_check_expansion(samples->proto.profile, STEP_WEIGHT * samples->steps,
                                     samples->references))
            break;
        for (uint32_t step = location->first; step < location->end; step++) {
            struct scope scope = samples->code.steps.items[step];
            scope.parent = node;
            scope.place = step == location->first ? *place : scope.place;
            node = merger_intern_child(samples->merger, scope);
        }
        *place = location->place;
        if (may_drop && location->has_dropped)
            break;
        may_drop |= !location->has_dropped;
    }
    return node;
}

static uint32_t enter_sample(struct samples *samples)
{
    struct profile *profile = samples->proto.profile;
    struct place place = {0};
    uint32_t node = enter_stack(samples, &place);
    if (!node) {
        struct procedure none = {profile_intern(profile, "<no stack>"), .variant = KIND_ENTRY};
        return merger_intern_child(
            samples->merger,
            (struct scope){0, KIND_ENTRY, .procedure = profile_intern_procedure(profile, none)});
    }
    /* In a file that proftree wrote, source lines are steps of the stack already. */
    return place.line && !samples->is_from_proftree
               ? merger_intern_child(samples->merger,
                                     (struct scope){node, KIND_LINE, .place = place})
               : node;
}

static void add_sample(struct samples *samples, struct bytes message)
{
    struct proto *proto = &samples->proto;
    const unsigned char *start = proto->at;
    struct bytes exact = {0};
    struct wire_field calls = {0};
    struct wire_field field;
    samples->locations.count = samples->values.count = 0;
    for (struct bytes rest = message; proto_next(proto, &rest, &field);)
        if (field.number == SAMPLE_LOCATIONS)
            proto_append(proto, field, &samples->locations);
        else if (field.number == SAMPLE_VALUES)
            proto_append(proto, field, &samples->values);
        else if (field.number == SAMPLE_EXACT_VALUES)
            exact = field.bytes;
        else if (field.number == SAMPLE_CALLS)
            calls = field;
    uint32_t thread = labels_sample_thread(&samples->labels, message);
    proto->at = start; /* later errors refer to the sample as a whole */
    if (samples->values.count != samples->metrics.count) {
        proto_fail(proto, "a sample has %zu values for %zu types", samples->values.count,
                   samples->metrics.count);
        return;
    }
    uint32_t node = enter_sample(samples);
    for (size_t type = 0; type < samples->values.count; type++) {
        double value = bytes_in_bounds(exact, 0, samples->values.count, sizeof value)
                           ? read_double(exact.at + type * sizeof value, ENDIAN_LITTLE)
                           : (double)(int64_t)samples->values.items[type];
        if (value != 0 && proto_value_is_sane(proto, value))
            merger_add_cost(samples->merger, thread, node, samples->metrics.items[type], value);
    }
    if (calls.number && proto_value_is_sane(proto, wire_double(calls)))
        tally_add(&samples->merger->raw_values, thread, node, CALLS_COLUMN, wire_double(calls));
}

static void read_samples(struct samples *samples)
{
    struct proto *proto = &samples->proto;
    samples->is_from_proftree = about_is_from_proftree(proto);
    samples->merger->keeps_thread_order |= samples->labels.threads_are_listed;
    if (!code_read(&samples->code, proto))
        return;
    struct wire_field field;
    for (struct bytes rest = proto->all; proto_next_numbered(proto, &rest, PROFILE_SAMPLE, &field);)
        add_sample(samples, field.bytes);
}

/* Returns whether it read the run's exact copy instead of its samples. The copy is used only if
 * there is a single file; several files are added up by their samples. */
static bool read_costs(struct samples *samples, struct load *load, size_t file_index)
{
    struct proto *proto = &samples->proto;
    struct bytes rest = proto->all;
    struct wire_field exact;
    bool is_exact =
        load->input_count == 1 && proto_next_numbered(proto, &rest, PROFILE_EXACT, &exact);
    if (!file_index)
        about_read_facts(proto, is_exact);
    about_read_elapsed(proto);
    samples->labels = labels_open(proto, rank_file_identity(load, file_index));
    if (is_exact)
        exact_read(proto, exact.bytes, &samples->metrics, load);
    else
        read_samples(samples);
    labels_close(&samples->labels);
    return is_exact;
}

/* Returns whether it read the file's exact copy, which bypasses the merger. After a failure, the
 * result means nothing. */
static bool read_file(struct load *load, size_t file_index, struct merger *merger)
{
    struct input *input = &load->inputs[file_index];
    struct head head = peek_head(load, input);
    if (older_format(&head)) {
        fail(load->error, "%s: %s; convert it with: pprof -proto PROGRAM FILE >FILE.pb.gz",
             input->name, older_format(&head));
        return true;
    }
    struct samples samples = {.merger = merger};
    bool is_exact = proto_open(&samples.proto, load->profile, input) &&
                    about_read_metrics(&samples.proto, &samples.metrics) &&
                    read_costs(&samples, load, file_index);
    proto_close(&samples.proto);
    code_free(&samples.code);
    array_free(&samples.metrics);
    array_free(&samples.locations);
    array_free(&samples.values);
    return is_exact;
}

static bool load_pprof(struct load *load)
{
    struct merger merger = {.profile = load->profile};
    struct file_queue *queue = file_queue_open(load, NULL);
    bool is_exact = false;
    while (file_queue_next(queue))
        is_exact = read_file(load, file_queue_position(queue), &merger);
    file_queue_close(queue);
    if (load->input_count > 1)
        profile_add_caveat(load->profile,
                           "the samples of %zu files are added up, each file as one rank",
                           load->input_count);
    if (!failed(load->error) && !is_exact)
        merger_commit(&merger);
    merger_free(&merger);
    return !failed(load->error);
}

/* JAX and TensorFlow leave a HOST.xplane.pb, in a format of their own, beside their trace events.
 * So *.pb is not taken in a folder that has such a file. */
static void find(const struct directory *directory, path_list *files)
{
    path_list xplanes = {0};
    bool has_xplane = directory_list_matching(&xplanes, directory, "*.xplane.pb");
    string_list_free(&xplanes);
    if (has_xplane || !list_files_matching(files, directory, "*.pb"))
        list_files_matching(files, directory, "*.pprof");
}

const struct loader pprof_loader = {"pprof", probe, load_pprof, .find = find};
