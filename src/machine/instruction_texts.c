#include "machine/instruction_texts.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "machine/code_reader.h"
#include "model/instructions.h"

/* A measured instruction may be a histogram bin that covers several operations. Their texts are
 * then joined with semicolons. */
static void set_instruction_text(const struct code_reader *reader, struct instruction *instruction)
{
    enum { MAX_JOINED_OPERATIONS = 4 };
    const struct profile *profile = reader->profile;
    struct operation_span span = code_reader_span(reader, instruction);
    if (span.first == span.end)
        return;
    const struct operation *operations = reader->disassembly.operations.items + span.first;
    instruction->start = operations->address;
    instruction->offset = instruction->start - code_reader_symbol_range(reader, instruction).start;
    instruction->text = profile_intern_printf(profile, "%s", operations->text);
    for (size_t at = 1; at < span.end - span.first && at <= MAX_JOINED_OPERATIONS; at++)
        instruction->text =
            profile_intern_printf(profile, "%s; %s", profile_text(profile, instruction->text),
                                  at == MAX_JOINED_OPERATIONS ? "..." : operations[at].text);
}

static void set_texts_in_file(const struct profile *profile, uint32_t file_index,
                              struct ids members, const struct progress *progress,
                              struct error *error)
{
    struct code_reader reader;
    id_list instructions = {(uint32_t *)members.at, members.count, 0};
    code_reader_open(&reader, profile, file_index);
    struct code_file *file = &profile->instructions->files.items[file_index];
    file->texts_looked_up =
        code_reader_read(&reader, &instructions, UP_TO_INSTRUCTIONS, progress, error);
    array_each (id, &instructions)
        set_instruction_text(&reader, &profile->instructions->all.items[*id]);
    if (failed(&reader.why_not))
        file->why_no_text = profile_sprintf(profile, "%s", reader.why_not.text);
    code_reader_close(&reader);
}

bool instruction_texts_look_up(const struct profile *profile, const struct progress *progress,
                               struct error *error)
{
    const struct instructions *table = profile->instructions;
    struct buckets by_file = buckets_by(&table->all, file, table->files.count);
    for (uint32_t file = 0; file < table->files.count && !failed(error); file++)
        if (!table->files.items[file].texts_looked_up)
            set_texts_in_file(profile, file, buckets_get(&by_file, file), progress, error);
    buckets_free(&by_file);
    return !failed(error);
}
