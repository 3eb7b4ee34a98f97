#include "load/speedscope/speedscope.h"

#include "base/error.h"
#include "base/input.h"
#include "load/file_queue.h"
#include "load/json_scan.h"
#include "load/speedscope/builder.h"
#include "load/speedscope/cpuprofile.h"
#include "load/speedscope/profiles.h"
#include "load/text.h"
#include "model/merger.h"
#include "model/profile.h"

#include <string.h>

/* Rejects trace events, which are JSON too and may embed pieces of a .cpuprofile. */
static bool probe(const struct head *head)
{
    const char *text = head->text + strspn(head->text, " \t\r\n");
    if (*text != '{' || json_text_has_key(text, "\"traceEvents\"") ||
        json_text_has_key(text, "\"ph\""))
        return false;
    return strstr(text, "speedscope.app/file-format-schema") ||
           (json_text_has_key(text, "\"shared\"") && json_text_has_key(text, "\"frames\"")) ||
           (json_text_has_key(text, "\"profiles\"") &&
            (strstr(text, "\"sampled\"") || strstr(text, "\"evented\"") ||
             json_text_has_key(text, "\"samples\""))) ||
           json_text_has_key(text, "\"functionName\"") || json_text_has_key(text, "\"timeDeltas\"");
}

static void read_file(struct stack_builder *builder, struct input *input)
{
    struct json_scan *json = &builder->json;
    struct document document = {0};
    struct cpuprofile cpuprofile = {0};
    json_open(json, input);
    for (bool is_object = json_enter_object(json); is_object && json_member(json);)
        if (!speedscope_read_member(&document, builder) &&
            !cpuprofile_read_member(&cpuprofile, builder))
            json_skip(json);
    bool is_whole = json_is_valid(json);
    json_expect_end(json);
    if (!is_whole)
        profile_warn_incomplete(builder->load->profile,
                                "%s: the file is truncated; what it holds is shown", input->name);
    /* After an earlier failure, input_fail keeps that message. */
    if (failed(input->error) ||
        (!is_whole && !speedscope_salvage(&document) && !cpuprofile_salvage(&cpuprofile)))
        input_fail(input, "truncated before the first complete sample");
    else if (document.profiles.count)
        speedscope_build(&document, builder);
    else if (cpuprofile.nodes.count)
        cpuprofile_build(&cpuprofile, builder);
    else
        fail(input->error, "%s: it has neither speedscope's profiles nor V8's nodes", input->name);
    json_close(json);
    speedscope_free(&document);
    cpuprofile_free(&cpuprofile);
}

static bool load_speedscope(struct load *load)
{
    struct stack_builder builder = {load,
                                    {load->profile, .keeps_thread_order = true},
                                    .skips_times = load->options->skips_times};
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; (input = file_queue_next(queue)); builder.input++)
        read_file(&builder, input);
    if (file_queue_close(queue) && profile_is_ok(load->profile))
        builder_commit(&builder);
    merger_free(&builder.merger);
    return !failed(load->error);
}

static void find(const struct directory *directory, path_list *files)
{
    if (!list_files_matching(files, directory, "*.cpuprofile"))
        list_files_starting_as(files, directory, "*.json", probe);
}

const struct loader speedscope_loader = {"speedscope", probe, load_speedscope, .find = find};
