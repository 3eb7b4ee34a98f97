#include "load/hpcdb/database.h"

#include "base/buckets.h"
#include "base/index.h"
#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

name_id db_intern_string(struct database *db, db_record field, struct error *error)
{
    /* Records may share a string. Limit the total, or a damaged file could take forever to read. */
    enum { MAX_NAME_BYTES_PER_BYTE = 64 };
    const struct db_file *meta = &db->files[DB_META];
    if (db->string_bytes >
        LIMIT_NAME_BYTES + (uint64_t)meta->bytes.size * MAX_NAME_BYTES_PER_BYTE) {
        db_fail(meta, field, error, "damaged: its names add up to over %d times its size",
                MAX_NAME_BYTES_PER_BYTE);
        return NO_NAME;
    }
    const char *text = db_string(meta, field, error);
    size_t size = strlen(text);
    db->string_bytes += size;
    return profile_intern_bytes(db->profile, text, size);
}

static void free_keys(struct db_keys *keys)
{
    array_free(&keys->column_by_key);
    array_free(&keys->key_plus_one);
}

void database_free(struct database *db)
{
    for (enum db_kind which = DB_META; which < DB_KIND_COUNT; which++)
        db_close(&db->files[which]);
    watch_free(&db->watch);
    free_keys(&db->summary_keys);
    free_keys(&db->thread_keys);
    free_keys(&db->unsummed_keys);
    array_free(&db->contexts);
    map_free(&db->context_by_id);
    array_free(&db->terms);
    buckets_free(&db->terms_by_draft);
    array_free(&db->rows);
    hpc_trace_free(&db->trace);
    array_free(&db->line_drafts);
    array_free(&db->id_kind_names);
    free(db->position_by_thread);
    free(db->thread_by_position);
    free(db);
}
