/* The machine instructions at which costs were measured, and the files that hold their code. In a
 * tree, each is a KIND_FLAT_ONLY_LINE scope under its source line. A graph lists them beside its
 * lines. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/watch.h"
#include "model/code.h"

struct profile;

/* An executable or library. Two are the same if their fields before `is_unverified` are equal. */
struct code_file {
    name_id module;
    name_id path;        /* where it is now, or NO_NAME */
    name_id debug_path;  /* its separate debug file, or NO_NAME */
    name_id why_no_path; /* why there is no path; printed after the module's name */
    bool is_unverified;  /* the profile has no build id for it, so it may be another build */

    bool texts_looked_up;    /* the texts of its instructions have been looked up */
    const char *why_no_text; /* why the lookup failed, or NULL */
};

/* Texts for `why_no_path`. */
#define CODE_NOT_FOUND "is not found; --root=DIR says where it is"
#define CODE_WAS_REBUILT "was rebuilt or replaced since it was measured"

/* Two instructions are the same if their fields before `place` are equal. */
struct instruction {
    uint64_t address;  /* the link-time address, if the file was found */
    uint32_t file;     /* a position in instructions.files */
    uint32_t bin_size; /* if not 0, this is a bin of gmon's histogram, of this many bytes */
    struct place place;
    name_id label; /* the name of its scopes */

    /* The disassembly, which is looked up when first needed. */
    name_id text;
    /* The address of the first instruction that it covers, and the distance of that from the start
     * of its symbol. Both equal `address` until the lookup. */
    uint64_t start, offset;
};

struct instructions {
    ARRAY(struct code_file) files;
    ARRAY(struct instruction) all;
    struct watch watch; /* by file */
    struct index file_index, index;
    struct map by_label;
};

/* Both find or add the file or instruction, and return its position. */
uint32_t instructions_intern_file(struct profile *profile, struct code_file file);
uint32_t instructions_intern(struct profile *profile, struct instruction instruction);

/* Returns the scope that holds an instruction's cost, for the caller to add under `parent`, which
 * is a line or a frame. */
struct scope instructions_make_scope(struct profile *profile, uint32_t instruction,
                                     uint32_t parent);
/* The instruction that a scope stands for, or NO_ID. */
uint32_t instructions_find_by_scope(const struct profile *profile, uint32_t scope);

/* A sentence that tells how to record costs by instruction. */
const char *instructions_why_none(const struct profile *profile);

void instructions_free(struct instructions *instructions);
