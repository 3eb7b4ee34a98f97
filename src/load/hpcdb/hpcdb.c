/* HPCToolkit's database since late 2022: meta.db, profile.db and cct.db. */
#include "load/hpcdb/hpcdb.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/watch.h"
#include "load/hpcdb/database.h"
#include "load/hpcdb/db_contexts.h"
#include "load/hpcdb/db_costs.h"
#include "load/hpcdb/db_file.h"
#include "load/hpcdb/db_metrics.h"
#include "load/hpcdb/db_threads.h"
#include "load/hpcdb/db_trace.h"
#include "load/hpctoolkit.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

static const struct db_layout profiles_layout = {"profiles", 0x00, 0x08, 4, 0x0c, 1, 48};
static const struct db_layout cct_layout = {"contexts", 0x00, 0x08, 4, 0x0c, 1, 32};

enum { ARRAY_HEADER_SIZE = 0x0d, GENERAL_SIZE = 16, DESCRIPTION_AT = 8 };

static bool probe(const struct head *head)
{
    return bytes_start_with(head->bytes, DB_MAGIC);
}

static void find(const struct directory *directory, path_list *files)
{
    char *path = path_join(directory->path, db_kind_name(DB_META));
    if (path_is_regular(path))
        array_push(files, path);
    else
        free(path);
}

/* Stores the path of each input in `given_paths`, by its kind. The content decides the kind,
 * whatever the file is called. The extra last entry takes files of no known kind. */
static bool classify_inputs(struct load *load, const char *given_paths[DB_KIND_COUNT + 1])
{
    for (size_t i = 0; i < load->input_count; i++) {
        struct input *input = &load->inputs[i];
        enum db_kind which = db_detect_kind(input_peek(input));
        input_close(input);
        char *directory = path_directory(input->path);
        bool is_in_other_directory = strcmp(directory, load->profile->directory) != 0;
        free(directory);
        if (!input->is_regular_file)
            return fail(load->error, "%s: a database is several files; name their directory",
                        input->name);
        if (is_in_other_directory || (which != DB_KIND_COUNT && given_paths[which] &&
                                      strcmp(given_paths[which], input->path) != 0))
            return fail(load->error, "%s: part of a second database; " COMPARE_RUNS, input->name);
        given_paths[which] = input->path;
    }
    return !failed(load->error);
}

static char *choose_path(const struct database *db, const char *const *given_paths,
                         enum db_kind which)
{
    return given_paths[which] ? format_text("%s", given_paths[which])
                              : path_join(db->profile->directory, db_kind_name(which));
}

static bool open_file(struct database *db, char *path, enum db_kind which, struct error *error)
{
    watch_add(&db->watch, path, WATCH_MAPPED);
    return db_open(&db->files[which], path, which, error);
}

static struct db_array open_array(struct database *db, char *path, enum db_kind which,
                                  const struct db_layout *layout, struct error *error)
{
    struct db_file *file = &db->files[which];
    if (!open_file(db, path, which, error))
        return (struct db_array){0};
    return db_read_array(file, db_section(file, 0, ARRAY_HEADER_SIZE, error), layout, error);
}

/* cct.db is optional. It repeats profile.db in an order that is faster for reading one row of all
 * threads. */
static void open_cct(struct database *db, char *path)
{
    struct error error = {0};
    if (path_is_regular(path))
        db->cct_contexts = open_array(db, path, DB_CCT, &cct_layout, &error);
    else
        free(path);
    if (failed(&error))
        profile_warn(db->profile, "%s; profile.db is used instead", error.text);
}

static bool open_files(struct database *db, struct load *load)
{
    const char *given_paths[DB_KIND_COUNT + 1] = {0};
    if (!classify_inputs(load, given_paths) ||
        !open_file(db, choose_path(db, given_paths, DB_META), DB_META, load->error) ||
        !db_check_metrics(&db->files[DB_META], load->error))
        return false;
    db->profiles = open_array(db, choose_path(db, given_paths, DB_PROFILE), DB_PROFILE,
                              &profiles_layout, load->error);
    if (!db->profiles.count)
        return fail(load->error, "%s: it holds no profile", db->files[DB_PROFILE].path);
    open_cct(db, choose_path(db, given_paths, DB_CCT));
    db_open_trace(db, choose_path(db, given_paths, DB_TRACE));
    return true;
}

static bool read_general_section(struct database *db, struct error *error)
{
    struct profile *profile = db->profile;
    const struct db_file *meta = &db->files[DB_META];
    db_record general = db_section(meta, META_GENERAL, GENERAL_SIZE, error);
    if (!general)
        return false;
    const char *title = db_string(meta, general, error);
    const char *description = db_string(meta, general + DESCRIPTION_AT, error);
    if (*title) {
        profile->title = profile_sprintf(profile, "%s", title);
        profile_add_fact(profile, "Database", "Title", "%s", title);
    }
    /* Some releases of hpcprof write this in place of a description. */
    if (*description && strcmp(description, "TODO database description") != 0)
        profile_add_fact(profile, "Database", "Description", "%s", description);
    profile_add_fact(profile, "Database", "Version", "%u.%u", meta->bytes.at[DB_MAJOR_AT],
                     meta->bytes.at[DB_MINOR_AT]);
    return !failed(error);
}

static bool load_database(struct load *load)
{
    struct error *error = load->error;
    struct database *db = allocate(1, sizeof *db);
    db->profile = load->profile;
    draft_list drafts = {0};
    bool attached = open_files(db, load) && db_read_metrics(db, error) &&
                    read_general_section(db, error) &&
                    db_read_contexts(db, &drafts, load->options->progress, error) &&
                    db_commit_tree(db, &drafts, error) && watch_check(&db->watch, error) &&
                    db_attach_threads(db, error);
    array_free(&drafts);
    hpctoolkit_annotate(load->profile);
    if (attached)
        db_attach_trace(db);
    else
        database_free(db);
    return !failed(error);
}

const struct loader hpcdb_loader = {"hpctoolkit-db", probe, load_database, .find = find};
