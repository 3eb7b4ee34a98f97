#include "load/hpcdb/db_code.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "load/hpcdb/db_file.h"
#include "model/profile.h"

#include <inttypes.h>
#include <limits.h>

enum { HAS_FUNCTION = 1, HAS_PLACE = 2, HAS_ADDRESS = 4, WORD_BYTES = 8 };
/* The sizes of records in meta.db. X_AT is the byte offset of a field in its record. */
enum { PATH_RECORD_SIZE = 16, PATH_AT = 0x08 };
enum { FUNCTION_SIZE = 40, MODULE_AT = 0x08, OFFSET_AT = 0x10, FILE_AT = 0x18, LINE_AT = 0x20 };
enum { ENTRY_TYPE_AT = 0x14, ENTRY_LABEL_AT = 0x18 };

static const char unknown_procedure[] = "<unknown procedure>";

/* Returns the path of the module or file that a field points to, or NO_NAME for a null pointer. */
static name_id read_path(struct db_code *code, db_record field)
{
    name_id path = map_get(&code->paths, db_pointer(field));
    if (path != NO_ID)
        return path;
    db_record record = db_deref(&code->db->files[DB_META], field, PATH_RECORD_SIZE, code->error);
    path = record ? db_intern_string(code->db, record + PATH_AT, code->error) : NO_NAME;
    map_put(&code->paths, db_pointer(field), path);
    return path;
}

/* Function records with the same module and entry offset become one procedure. Inlined functions
 * all have offset 0, so they are not merged in this way. */
static uint32_t intern_procedure(struct db_code *code, struct procedure procedure)
{
    if (!procedure.module || !procedure.address)
        return profile_intern_procedure(code->db->profile, procedure);
    if (map_get(&code->offsets, procedure.address) == NO_ID)
        map_put(&code->offsets, procedure.address, (uint32_t)code->offsets.pairs.count);
    uint64_t key = map_key(procedure.module, map_get(&code->offsets, procedure.address));
    if (map_get(&code->procedure_by_address, key) == NO_ID)
        map_put(&code->procedure_by_address, key,
                profile_intern_procedure(code->db->profile, procedure));
    return map_get(&code->procedure_by_address, key);
}

static uint32_t read_function(struct db_code *code, db_record field)
{
    uint32_t procedure_id = map_get(&code->functions, db_pointer(field));
    if (procedure_id != NO_ID)
        return procedure_id;
    db_record record = db_deref(&code->db->files[DB_META], field, FUNCTION_SIZE, code->error);
    if (!record)
        return NO_PROCEDURE;
    struct procedure procedure = {.name = db_intern_string(code->db, record, code->error)};
    if (!procedure.name)
        procedure.name = profile_intern(code->db->profile, unknown_procedure);
    procedure.module = read_path(code, record + MODULE_AT);
    procedure.place.file = read_path(code, record + FILE_AT);
    procedure.place.line = (uint32_t)db_number(record + LINE_AT, 4);
    procedure.variant = procedure.address = db_number(record + OFFSET_AT, WORD_BYTES);
    procedure_id = intern_procedure(code, procedure);
    map_put(&code->functions, db_pointer(field), procedure_id);
    return procedure_id;
}

struct db_words db_read_context_words(struct db_code *code, db_record words, size_t count,
                                      unsigned flags)
{
    struct db_words result = {0};
    size_t needed = (flags & HAS_FUNCTION ? 1U : 0U) + (flags & HAS_PLACE ? 2U : 0U) +
                    (flags & HAS_ADDRESS ? 2U : 0U);
    if (count < needed) {
        db_fail(&code->db->files[DB_META], words, code->error,
                "damaged: a context has %zu words where its flags ask for %zu", count, needed);
        return result;
    }
    if (flags & HAS_FUNCTION) {
        result.procedure = read_function(code, words);
        words += WORD_BYTES;
    }
    if (flags & HAS_PLACE) {
        result.place =
            (struct place){read_path(code, words), (uint32_t)db_number(words + WORD_BYTES, 4)};
        words += (size_t)2 * WORD_BYTES;
    }
    if (flags & HAS_ADDRESS) {
        result.module = read_path(code, words);
        result.offset = db_number(words + WORD_BYTES, WORD_BYTES);
    }
    return result;
}

uint32_t db_frame_procedure(struct db_code *code, const struct db_words *words)
{
    struct profile *profile = code->db->profile;
    if (words->procedure)
        return words->procedure;
    struct procedure procedure = {NO_NAME, words->module, words->place, .address = words->offset};
    procedure.name =
        words->module ? profile_intern_printf(profile, "%.*s@0x%" PRIx64, NAME_MAX,
                                              path_basename(profile_text(profile, words->module)),
                                              words->offset)
                      : profile_intern(profile, unknown_procedure);
    return profile_intern_procedure(profile, procedure);
}

uint32_t db_entry_procedure(struct db_code *code, db_record entry)
{
    static const char *const names[] = {"<partial unwind>", "<program root>", "<thread root>"};
    struct profile *profile = code->db->profile;
    uint64_t type = db_number(entry + ENTRY_TYPE_AT, 2);
    name_id name = type < COUNT_OF(names)
                       ? profile_intern(profile, names[type])
                       : db_intern_string(code->db, entry + ENTRY_LABEL_AT, code->error);
    return profile_intern_procedure(
        profile,
        (struct procedure){.name = name ? name : profile_intern(profile, "<unknown root>")});
}

void db_code_free(struct db_code *code)
{
    map_free(&code->paths);
    map_free(&code->functions);
    map_free(&code->procedure_by_address);
    map_free(&code->offsets);
}
