#include "load/hpcxml/document.h"

#include "base/error.h"
#include "base/path.h"
#include "load/hpcxml/attributes.h"
#include "load/hpcxml/columns.h"
#include "load/hpcxml/events.h"
#include "load/hpcxml/profile_db.h"
#include "load/hpcxml/tables.h"
#include "load/hpcxml/trace_threads.h"
#include "load/xml.h"
#include "model/expr.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/values.h"

#include <stdlib.h>
#include <string.h>

/* The depths of the root, of a section, and of the data in it. */
enum { ROOT_DEPTH = 1, SECTION_DEPTH, DATA_DEPTH };

static const char *const section_names[] = {"SecCallPathProfile", "SecFlatProfile", NULL};
static const char *const data_names[] = {"SecCallPathProfileData", "CallPathProfileData",
                                         "SecFlatProfileData", NULL};

static const char *find_name(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static bool skip_element(struct document *document)
{
    document->skipped_depth++;
    return !failed(document->load->error);
}

static bool start_root(struct document *document, const struct xml_element *element)
{
    if (strcmp(element->name, "CSPROFILE") == 0 || strcmp(element->name, "HPCVIEWER") == 0)
        return xml_fail(document->xml,
                        "%s is HPCToolkit's format before version 2.0, which is not read",
                        element->name);
    if (strcmp(element->name, EXPERIMENT_ROOT) != 0)
        return xml_fail(document->xml, "the root element is <%.80s>, not <" EXPERIMENT_ROOT ">",
                        element->name);

    struct xml_text text = xml_attribute(element, "version");
    double version;
    if (!attribute_real(text, &version))
        return true;
    if (version == 3)
        return xml_fail(document->xml, "experiment version 3.0, a prototype that keeps its values "
                                       "in other files, is not read");
    document->needs_profile_db = version == 4;
    profile_add_fact(document->load->profile, "Experiment", "version", "%.1f", version);
    return true;
}

static void read_title(struct profile *profile, const struct xml_element *element)
{
    name_id title = attribute_text(profile, element, "n");
    if (title)
        profile->title = profile_text(profile, title);
}

static bool start_before_section(struct document *document, const struct xml_element *element)
{
    if (xml_depth(document->xml) == ROOT_DEPTH)
        return start_root(document, element);
    document->section_name = find_name(section_names, element->name);
    if (document->section_name || strcmp(element->name, "Header") == 0)
        read_title(document->load->profile, element);
    if (!document->section_name)
        return skip_element(document);
    document->stage = IN_HEADER;
    return true;
}

static bool open_profile_db(struct document *document, bool has_directory)
{
    struct load *load = document->load;
    char *path = path_join(load->profile->directory, "profile.db");
    if (has_directory && path_is_regular(path))
        document->scopes.profile_db = profile_db_open(path, load->error);
    else
        fail(load->error, "%s: version 4.0 keeps its values in profile.db, which is not beside it",
             load->inputs->name);
    free(path);
    return document->scopes.profile_db != NULL;
}

static bool start_data(struct document *document)
{
    struct profile *profile = document->load->profile;
    struct scopes *scopes = &document->scopes;
    document->stage = IN_DATA;
    scopes->is_flat = strcmp(document->data_name, "SecFlatProfileData") == 0;
    columns_finish(&document->tables.columns, profile, scopes->is_flat);
    if (!profile_is_ok(profile))
        return xml_fail(document->xml, "%s", profile->error.text);

    /* Input from a pipe has no directory, and the files in the current one are unrelated. */
    bool has_directory = document->load->inputs->is_regular_file;
    if (document->needs_profile_db && !open_profile_db(document, has_directory))
        return false;
    if (!document->needs_profile_db && !scopes->is_flat && has_directory)
        document->metric_db = metric_db_find(profile, &document->tables);
    if (!scopes->is_flat && has_directory &&
        trace_files_find(&document->traces, profile, &document->tables, document->needs_profile_db))
        scopes->slot_by_trace_id = &document->traces.trace.slot_by_id;
    scopes->keeps_ids = scopes->profile_db || document->metric_db;
    scopes->root_id = scopes->profile_db ? PROFILE_DB_ROOT_ID : METRIC_DB_ROOT_ID;
    scopes_open_root(scopes);
    return true;
}

static bool start_in_header(struct document *document, const struct xml_element *element)
{
    struct profile *profile = document->load->profile;
    if (xml_depth(document->xml) == DATA_DEPTH) {
        document->data_name = find_name(data_names, element->name);
        if (document->data_name)
            return start_data(document);
    }
    if (!tables_start_tag(&document->tables, profile, document->xml, element))
        return skip_element(document);
    return profile_is_ok(profile) || xml_fail(document->xml, "%s", profile->error.text);
}

bool document_check(struct document *document)
{
    const struct load *load = document->load;
    if (!profile_is_ok(load->profile))
        return fail(load->error, "%s: %s", load->inputs->name, load->profile->error.text);
    if (document->scopes.costs.overflowed)
        return fail(load->error, "%s: its costs add up to more than a number can hold",
                    load->inputs->name);
    return !failed(load->error);
}

static bool start_in_data(struct document *document, const struct xml_element *element)
{
    struct decoder decoder = {&document->tables, document->xml, document->load->profile};
    enum tag tag = tag_from_name(element->name);
    if (tag == TAG_UNKNOWN)
        return skip_element(document);
    if (tag == TAG_VALUE) {
        struct value value;
        if (decode_value(&decoder, element, &value))
            scopes_add(&document->scopes, value);
        return skip_element(document);
    }
    struct start_tag start_tag;
    if (!decode_start_tag(&decoder, tag, element, &start_tag))
        return false;
    scopes_open(&document->scopes, &start_tag);
    return document_check(document);
}

static bool on_start(void *state, const struct xml_element *element)
{
    struct document *document = state;
    if (document->stage == AFTER_DATA && !document->skipped_depth &&
        find_name(section_names, element->name))
        profile_warn(document->load->profile,
                     "the file holds more than one profile, and only the first is shown");
    if (document->skipped_depth || document->stage == AFTER_DATA)
        return skip_element(document);
    if (document->stage == IN_DATA)
        return start_in_data(document, element);
    if (document->stage == IN_HEADER)
        return start_in_header(document, element);
    return start_before_section(document, element);
}

static bool on_end(void *state, const char *name)
{
    struct document *document = state;
    if (document->skipped_depth) {
        document->skipped_depth--;
    } else if (document->stage == IN_DATA) {
        scopes_close(&document->scopes);
        if (!document->scopes.levels.count)
            document->stage = AFTER_DATA;
        return document_check(document);
    } else if (document->stage != AFTER_DATA && xml_depth(document->xml) <= SECTION_DEPTH) {
        return xml_fail(document->xml, "<%s> ends without any profile data", name);
    } else {
        tables_end_tag(&document->tables, name);
    }
    return true;
}

static void start_parser(struct document *document)
{
    static const struct xml_handler handler = {on_start, on_end, NULL};
    struct load *load = document->load;
    document->xml = xml_new(&handler, document, load->inputs->name, load->error);
}

void document_open(struct document *document, struct load *load)
{
    *document = (struct document){.load = load};
    document->scopes.profile = load->profile;
    document->scopes.tables = &document->tables;
    start_parser(document);
}

bool document_can_pause(struct document *document)
{
    /* xml_is_between_tags may make the parser report pending tags, so test the state again. */
    return document->stage == IN_DATA && !document->skipped_depth && !document->scopes.is_flat &&
           xml_is_between_tags(document->xml) && document->stage == IN_DATA &&
           !document->skipped_depth;
}

void document_pause(struct document *document)
{
    document->line = xml_line(document->xml);
    xml_free(document->xml);
    document->xml = NULL;
}

void document_resume(struct document *document, struct bytes prolog)
{
    start_parser(document);
    struct xml *xml = document->xml;
    xml_feed(xml, prolog.at, prolog.size);
    xml_assume_open(xml, EXPERIMENT_ROOT);
    xml_assume_open(xml, document->section_name);
    xml_assume_open(xml, document->data_name);
    for (size_t i = 1; i < document->scopes.levels.count; i++)
        xml_assume_open(xml, tag_name(document->scopes.levels.items[i].tag));
    xml_is_between_tags(xml); /* makes the parser consume the assumed tags */
    xml_set_line(xml, document->line);
}

/* Returns the first metric that is shown, adds up and has a cost, or else the first that is not
 * internal, or else metric 0. */
static uint32_t choose_first_metric(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.items[i];
        if (metric->internal || metric->hidden[INCLUSIVE] || !metric_adds_up(&profile->metrics, i))
            continue;
        const struct expr *view = metric->formula[INCLUSIVE];
        uint32_t stored = view ? expr_lone_column(view) : column_index(i, INCLUSIVE);
        if (values_get(&profile->values, TOTAL_SLOT, stored) != 0)
            return i;
    }
    uint32_t listed = 0;
    while (listed < profile->metrics.count && profile->metrics.items[listed].internal)
        listed++;
    return listed < profile->metrics.count ? listed : 0;
}

static void add_caveats(const struct document *document, struct profile *profile)
{
    if (document->scopes.is_flat)
        profile->why_no_calls = "This is a flat profile: it holds no calling contexts.";
    if (!profile->metrics.count)
        profile_add_caveat(profile,
                           "This profile has no metrics, only the places that were reached.");
    else if (!values_cell_count(&profile->values))
        profile_add_caveat(profile, "This profile names its metrics, but holds no value for them.");
    if (document->tables.thread_columns.count && !document->scopes.keeps_ids)
        profile_add_fact(profile, "Experiment", "threads",
                         "only their sum: their files are not here");
}

bool document_finish(struct document *document)
{
    if (!xml_finish(document->xml))
        return false;
    struct profile *profile = document->load->profile;
    struct scopes *scopes = &document->scopes;
    profile->default_metric = choose_first_metric(profile);
    add_caveats(document, profile);

    struct metric_db *metric_db = document->metric_db;
    struct profile_db *profile_db = scopes->profile_db;
    document->metric_db = NULL;
    scopes->profile_db = NULL;
    if (metric_db)
        metric_db_attach(metric_db, profile, &document->tables, &scopes->ids);
    if (profile_db && !profile_db_attach(profile_db, profile, &document->tables, &scopes->ids))
        return false;
    if (scopes->slot_by_trace_id && profile_db)
        attach_traces_by_position(&document->traces, profile, profile_db);
    else if (scopes->slot_by_trace_id)
        attach_traces_by_name(&document->traces, profile);
    return true;
}

void document_free(struct document *document)
{
    xml_free(document->xml);
    metric_db_close(document->metric_db);
    profile_db_close(document->scopes.profile_db);
    trace_files_free(&document->traces);
    scopes_free(&document->scopes);
    tables_free(&document->tables);
}
