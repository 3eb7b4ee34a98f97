#include "load/hpcdb/db_contexts.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "load/hpcdb/db_code.h"
#include "load/hpcdb/db_file.h"
#include "model/code.h"
#include "model/profile.h"

static const struct db_layout entries_layout = {"entry points", 0x00, 0x08, 2, 0x0a, 1, 32};

enum { CONTEXTS_HEADER_SIZE = 0x0b, CONTEXT_SIZE = 32, WORD_BYTES = 8 };
/* The byte offsets of the fields in a context's record. */
enum { CHILDREN_AT = 0x08, ID_AT = 0x10, FLAGS_AT = 0x14, RELATION_AT, LEXICAL_AT, WORD_COUNT_AT };
enum { NESTED, CALLED, INLINED }; /* a context's relation to its parent */
enum { LEXICAL_FUNCTION, LEXICAL_LOOP, LEXICAL_LINE, LEXICAL_INSTRUCTION };
enum { CONTEXTS_PER_PROGRESS = 1 << 14 };

/* A context's own cost counts as exclusive cost of up to three rows, its owners: a frame, a loop
 * and a line. */
enum owner { FRAME, LOOP, LINE, OWNER_COUNT };

/* A context whose children are being read. */
struct walk_level {
    db_record next, end;          /* the children still to be read */
    uint32_t owners[OWNER_COUNT]; /* drafts; 0 for none */
    /* The frame's KIND_FLAT_ONLY_LINE, which owns the cost that lies outside any line. */
    uint32_t fallback_line;
    /* The frame or loop that becomes the parent of child rows, since lines have no children. */
    uint32_t parent_draft;
    bool in_line;
    struct place line_place; /* the place of the enclosing line, if `in_line` */
};

struct walk {
    struct database *db;
    const struct db_file *meta;
    struct error *error;
    draft_list *drafts;
    struct db_code code;
    ARRAY(struct walk_level) levels;
};

static uint32_t add_draft(struct walk *walk, struct scope scope, uint32_t context)
{
    array_push(walk->drafts, (struct draft){scope, context});
    return (uint32_t)walk->drafts->count - 1;
}

static uint32_t register_context(struct database *db, uint32_t id)
{
    map_put(&db->context_by_id, id, (uint32_t)db->contexts.count);
    array_push(&db->contexts, id);
    return (uint32_t)db->contexts.count - 1;
}

/* Returns the new context's index. It fails on a repeated id, which ends the walk if the child
 * pointers of a damaged file form a loop. */
static uint32_t add_context(struct walk *walk, db_record record)
{
    uint32_t id = (uint32_t)db_number(record + ID_AT, 4);
    if (map_get(&walk->db->context_by_id, id) != NO_ID)
        db_fail(walk->meta, record, walk->error, "damaged: context %u occurs twice", id);
    return register_context(walk->db, id);
}

static struct walk_level open_frame(struct walk *walk, struct scope scope, uint32_t context)
{
    struct place place = walk->db->profile->procedures.items[scope.procedure].place;
    uint32_t frame = add_draft(walk, scope, context);
    uint32_t fallback_line =
        add_draft(walk, (struct scope){frame, KIND_FLAT_ONLY_LINE, .place = place}, NO_ID);
    return (struct walk_level){.owners = {[FRAME] = frame, [LINE] = fallback_line},
                               .fallback_line = fallback_line,
                               .parent_draft = frame};
}

static enum kind context_kind(db_record record)
{
    if (record[LEXICAL_AT] == LEXICAL_FUNCTION)
        return record[RELATION_AT] == CALLED ? KIND_PROCEDURE : KIND_INLINED;
    if (record[LEXICAL_AT] == LEXICAL_INSTRUCTION && record[RELATION_AT] == CALLED)
        return KIND_PROCEDURE;
    return record[LEXICAL_AT] == LEXICAL_LOOP ? KIND_LOOP : KIND_LINE;
}

/* Adds the drafts for a child context, and turns a copy of its parent's level into its own. An
 * instruction inside a line gets no draft, and one outside any line becomes a line without a place.
 */
static struct walk_level make_child_level(struct walk *walk, struct walk_level level,
                                          db_record record, uint32_t context)
{
    struct db_words words = db_read_context_words(&walk->code, record + CONTEXT_SIZE,
                                                  record[WORD_COUNT_AT], record[FLAGS_AT]);
    struct scope scope = {level.parent_draft, context_kind(record), .place = words.place};
    if (kind_is_frame(scope.kind)) {
        scope.procedure = db_frame_procedure(&walk->code, &words);
        scope.place = level.line_place; /* the call site */
        return open_frame(walk, scope, context);
    }
    if (scope.kind == KIND_LOOP) {
        level.owners[LOOP] = level.parent_draft = add_draft(walk, scope, context);
        level.owners[LINE] = level.fallback_line;
        level.in_line = false;
        level.line_place = (struct place){0};
    } else if (record[LEXICAL_AT] == LEXICAL_LINE || !level.in_line) {
        if (record[LEXICAL_AT] != LEXICAL_LINE)
            scope.place = (struct place){0};
        level.owners[LINE] = add_draft(walk, scope, NO_ID);
        level.in_line = true;
        level.line_place = scope.place;
    }
    return level;
}

static void add_term(struct walk *walk, uint32_t draft, uint32_t context, bool subtracted)
{
    if (draft)
        array_push(&walk->db->terms, (struct db_term){draft, context, subtracted});
}

/* A nested context's exclusive cell is included in its parent's. If the two have different owners,
 * the cell is added to the child's owner and subtracted from the parent's. */
static void add_terms(struct walk *walk, const struct walk_level *parent,
                      const struct walk_level *level, uint32_t context, bool nested)
{
    for (enum owner owner = FRAME; owner < OWNER_COUNT; owner++) {
        if (nested && parent->owners[owner] == level->owners[owner])
            continue;
        add_term(walk, level->owners[owner], context, false);
        if (nested)
            add_term(walk, parent->owners[owner], context, true);
    }
}

static void record_trace_line(struct database *db, uint32_t context, const struct walk_level *level)
{
    if (!db->has_trace)
        return;
    array_extend(&db->line_drafts, (size_t)context + 1);
    db->line_drafts.items[context] = level->owners[LINE];
}

static void push_children(struct walk *walk, struct walk_level level, db_record record)
{
    uint64_t size = db_number(record, sizeof(uint64_t)); /* of all its children, in bytes */
    if (!size)
        return;
    level.next = db_deref_required(walk->meta, record + CHILDREN_AT, size, walk->error);
    if (!level.next)
        return;
    level.end = level.next + size;
    if (walk->levels.count >= LIMIT_DEPTH)
        db_fail(walk->meta, record, walk->error, "past the limit of %d levels of nesting",
                LIMIT_DEPTH);
    array_push(&walk->levels, level);
}

static void read_next_child(struct walk *walk)
{
    struct walk_level *parent = &array_last(&walk->levels);
    db_record record = parent->next;
    size_t left = (size_t)(parent->end - record);
    if (left < CONTEXT_SIZE || left - CONTEXT_SIZE < (size_t)record[WORD_COUNT_AT] * WORD_BYTES) {
        db_fail(walk->meta, record, walk->error, "damaged: a context overruns its parent");
        return;
    }
    parent->next += CONTEXT_SIZE + (size_t)record[WORD_COUNT_AT] * WORD_BYTES;
    uint32_t context = add_context(walk, record);
    struct walk_level level = make_child_level(walk, *parent, record, context);
    add_terms(walk, parent, &level, context, record[RELATION_AT] == NESTED);
    record_trace_line(walk->db, context, &level);
    push_children(walk, level, record);
}

static void read_entry(struct walk *walk, db_record entry)
{
    uint32_t context = add_context(walk, entry);
    struct scope scope = {.kind = KIND_ENTRY, .procedure = db_entry_procedure(&walk->code, entry)};
    struct walk_level level = open_frame(walk, scope, context);
    add_terms(walk, &(struct walk_level){0}, &level, context, false);
    record_trace_line(walk->db, context, &level);
    push_children(walk, level, entry);
}

static bool check_progress(struct walk *walk, const struct progress *progress)
{
    struct database *db = walk->db;
    if (!profile_has_room(db->profile, db->contexts.count))
        return fail(walk->error, "%s: %s", walk->meta->path, db->profile->error.text);
    if (db->contexts.count % CONTEXTS_PER_PROGRESS == 0)
        progress_report(progress, "reading", -1, walk->error);
    return !failed(walk->error);
}

bool db_read_contexts(struct database *db, draft_list *drafts, const struct progress *progress,
                      struct error *error)
{
    const struct db_file *meta = &db->files[DB_META];
    struct walk walk = {db, meta, error, drafts, .code = {.db = db, .error = error}};
    add_draft(&walk, (struct scope){.kind = KIND_TOTAL}, register_context(db, 0));

    db_record header = db_section(meta, META_CONTEXTS, CONTEXTS_HEADER_SIZE, error);
    struct db_array entries = db_read_array(meta, header, &entries_layout, error);
    for (uint64_t i = 0; i < entries.count && !failed(error); i++) {
        read_entry(&walk, db_element(entries, i));
        while (walk.levels.count && check_progress(&walk, progress)) {
            if (array_last(&walk.levels).next == array_last(&walk.levels).end)
                walk.levels.count--;
            else
                read_next_child(&walk);
        }
    }
    db->terms_by_draft = buckets_by(&db->terms, draft, drafts->count);
    array_free(&walk.levels);
    db_code_free(&walk.code);
    return !failed(error);
}
