#include "machine/instruction_texts.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "machine/code_reader.h"
#include "model/instructions.h"

static void name_instruction(const struct code_reader *reader, struct instruction *instruction)
{
    enum { MOST_JOINED = 4 };
    const struct profile *profile = reader->profile;
    struct operation_span span = code_reader_span(reader, instruction);
    if (span.first == span.end)
        return;
    const struct operation *operations = reader->disassembly.operations.items + span.first;
    instruction->start = operations->address;
    instruction->offset = instruction->start - code_reader_bounds(reader, instruction).start;
    instruction->text = profile_format(profile, "%s", operations->text);
    for (size_t at = 1; at < span.end - span.first && at <= MOST_JOINED; at++)
        instruction->text =
            profile_format(profile, "%s; %s", profile_text(profile, instruction->text),
                           at == MOST_JOINED ? "..." : operations[at].text);
}

static void name_file(const struct profile *profile, uint32_t number, struct ids members,
                      const struct progress *progress, struct error *error)
{
    struct code_reader reader;
    id_list instructions = {(uint32_t *)members.at, members.count, 0};
    code_reader_open(&reader, profile, number);
    struct code_file *file = &profile->instructions->files.items[number];
    file->is_named = code_reader_read(&reader, &instructions, AT_LEAST_THESE, progress, error);
    array_each (id, &instructions)
        name_instruction(&reader, &profile->instructions->all.items[*id]);
    if (failed(&reader.why_not))
        file->why_no_text = profile_string(profile, "%s", reader.why_not.text);
    code_reader_close(&reader);
}

bool instruction_texts_look_up(const struct profile *profile, const struct progress *progress,
                               struct error *error)
{
    const struct instructions *known = profile->instructions;
    struct buckets by_file = buckets_by(&known->all, file, known->files.count);
    for (uint32_t file = 0; file < known->files.count && !failed(error); file++)
        if (!known->files.items[file].is_named)
            name_file(profile, file, buckets_get(&by_file, file), progress, error);
    buckets_free(&by_file);
    return !failed(error);
}
