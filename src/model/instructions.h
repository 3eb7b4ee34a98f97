/* The machine instructions at which costs were measured, and the files that hold their code.
 * A tree has a quiet line for each, under its source line; a graph lists them beside its lines. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/watch.h"
#include "model/code.h"

struct profile;

/* The fields before `is_unverified` are its identity. */
struct code_file {
    name_id module;
    name_id path;       /* where it is now, or NO_NAME */
    name_id debug_path; /* its separate debug file, or NO_NAME */
    name_id why_not;    /* without a path: the reason, to follow the module's name */
    bool is_unverified; /* only its age says that it is the build that was measured */

    bool is_named;           /* all its instructions have been looked up */
    const char *why_no_text; /* why that gave them no text, or NULL */
};

#define CODE_NOT_FOUND "is not found; --root=DIR says where it is"
#define CODE_WAS_REBUILT "was rebuilt or replaced since it was measured"

/* The fields before `place` are its identity. */
struct instruction {
    uint64_t address; /* that of link time, if its file is at hand */
    uint32_t file;
    uint32_t bin_size; /* if not 0, it stands for all that start within so many bytes */
    struct place place;
    name_id label; /* the name of its scopes */

    /* Looked up when first needed. */
    name_id text;
    uint64_t start, offset; /* of the first that it stands for; the latter from its symbol */
};

struct instructions {
    ARRAY(struct code_file) files;
    ARRAY(struct instruction) all;
    struct watch watch; /* by file */
    struct index file_index, index;
    struct map by_label;
};

/* Both return the position of the one that is asked for, and make it if there is none. */
uint32_t instructions_file(struct profile *profile, struct code_file file);
uint32_t instructions_add(struct profile *profile, struct instruction instruction);

/* The scope under a line or frame that takes an instruction's cost. */
struct scope instructions_scope(struct profile *profile, uint32_t instruction, uint32_t parent);
/* The instruction that a scope stands for, or NO_ID. */
uint32_t instructions_of_scope(const struct profile *profile, uint32_t scope);

/* For a loaded profile that has none. */
const char *instructions_why_none(const struct profile *profile);

void instructions_free(struct instructions *instructions);
