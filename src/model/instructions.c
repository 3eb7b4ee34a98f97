#include "model/instructions.h"

#include "model/profile.h"
#include "model/tree.h"

#include <stdlib.h>

uint32_t instructions_intern_file(struct profile *profile, struct code_file file)
{
    struct instructions *instructions = profile->instructions;
    uint32_t at =
        index_intern(&instructions->file_index, &instructions->files, &file, is_unverified);
    if (at == instructions->watch.files.count)
        watch_add(&instructions->watch, profile_text(profile, file.path), WATCH_REOPENED);
    return at;
}

uint32_t instructions_intern(struct profile *profile, struct instruction instruction)
{
    struct instructions *instructions = profile->instructions;
    instruction.start = instruction.offset = instruction.address;
    return index_intern(&instructions->index, &instructions->all, &instruction, place);
}

struct scope instructions_make_scope(struct profile *profile, uint32_t instruction, uint32_t parent)
{
    name_id *label = &profile->instructions->all.items[instruction].label;
    if (!*label) {
        *label = profile_intern_printf(profile, "<instruction %u>", instruction);
        map_put(&profile->instructions->by_label, *label, instruction);
    }
    return (struct scope){parent, KIND_FLAT_ONLY_LINE, .name = *label};
}

uint32_t instructions_find_by_scope(const struct profile *profile, uint32_t scope)
{
    const struct scope *line = &profile->tree.items[scope];
    return line->kind == KIND_FLAT_ONLY_LINE ? map_get(&profile->instructions->by_label, line->name)
                                             : NO_ID;
}

const char *instructions_why_none(const struct profile *profile)
{
    return profile_sprintf(profile, "this profile has no costs by instruction; %s records them",
                           profile->remedies.instructions);
}

void instructions_free(struct instructions *instructions)
{
    array_free(&instructions->files);
    array_free(&instructions->all);
    watch_free(&instructions->watch);
    index_free(&instructions->file_index);
    index_free(&instructions->index);
    map_free(&instructions->by_label);
    free(instructions);
}
