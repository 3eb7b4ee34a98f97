/* Parses experiment.xml from its root element down, on one thread. */
#pragma once

#include "load/hpcxml/metric_db.h"
#include "load/hpcxml/scopes.h"
#include "load/hpcxml/trace_files.h"
#include "load/loader.h"

#define EXPERIMENT_ROOT "HPCToolkitExperiment"

struct document {
    struct load *load;
    struct xml *xml; /* NULL while other threads do the parsing */
    uint64_t line;   /* while `xml` is NULL: the line at which the applied pieces end */

    enum { BEFORE_SECTION, IN_HEADER, IN_DATA, AFTER_DATA } stage;
    const char *section_name, *data_name; /* the names of the two elements around the tree */
    size_t skipped_depth;                 /* the number of open elements that are being skipped */
    bool needs_profile_db;                /* version 4.0, which keeps its values in profile.db */

    struct tables tables;
    struct scopes scopes;
    struct metric_db *metric_db; /* the threads' values before version 4.0, or NULL */
    struct trace_files traces;
};

void document_open(struct document *document, struct load *load);
/* Completes the profile. Call it after the last byte. */
bool document_finish(struct document *document);
void document_free(struct document *document);

/* Whether the parser is inside the calling-context tree and between two tags, so that another
 * parser could take over. Call it only where the input continues with "<". */
bool document_can_pause(struct document *document);
/* Frees the parser, so that pieces from other threads can be applied instead. */
void document_pause(struct document *document);
/* Starts a new parser at the scope and line where the applied pieces end. `prolog` is the text
 * before the root element. */
void document_resume(struct document *document, struct bytes prolog);

/* Fails if the tree exceeds a size limit, or if its costs have overflowed. */
bool document_check(struct document *document);
