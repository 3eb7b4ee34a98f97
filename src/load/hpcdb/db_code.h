/* The procedures and source places that the contexts of meta.db point to. */
#pragma once

#include "load/hpcdb/database.h"

/* Caches what has been read, since many contexts point to the same records. Set `db` and `error`
 * and leave the rest zero. */
struct db_code {
    struct database *db;
    struct error *error;
    struct map paths, functions; /* from a record's file offset to its name or procedure */
    struct map
        procedure_by_address; /* from a module and a function's offset in it to a procedure */
    /* Gives each 64-bit offset a 32-bit number, so that it fits in a key of `entry_points`. */
    struct map offsets;
};

/* The contents of the optional 8-byte words that follow a context's record. */
struct db_words {
    uint32_t procedure; /* NO_PROCEDURE without a function record */
    struct place place;
    name_id module;
    uint64_t offset; /* of the instruction, in `module` */
};

/* `flags` is the field of the context that says which words are present. */
struct db_words db_read_context_words(struct db_code *code, db_record words, size_t count,
                                      unsigned flags);

/* The procedure of a context that is a frame. Without a function record, the procedure is named
 * after the module and offset, if the words have those. */
uint32_t db_frame_procedure(struct db_code *code, const struct db_words *words);
/* The procedure of an entry point, which is a root of the tree, such as <program root>. */
uint32_t db_entry_procedure(struct db_code *code, db_record entry);

void db_code_free(struct db_code *code);
