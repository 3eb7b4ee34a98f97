/* The experiment file from its root element down, parsed on one thread. */
#pragma once

#include "load/hpcxml/metric_db.h"
#include "load/hpcxml/scopes.h"
#include "load/hpcxml/trace_files.h"
#include "load/loader.h"

#define EXPERIMENT_ROOT "HPCToolkitExperiment"

struct document {
    struct load *load;
    struct xml *xml; /* NULL while others parse for it */
    uint64_t line;   /* where they are */

    enum { BEFORE_SECTION, IN_HEADER, IN_DATA, AFTER_DATA } stage;
    const char *section_name, *data_name;
    size_t skipped; /* open elements whose content does not matter */
    bool needs_profile_db;

    struct tables tables;
    struct scopes scopes;
    struct metric_db *metric_db;
    struct trace_files traces;
};

void document_open(struct document *document, struct load *load);
/* After the last byte: completes the profile. */
bool document_finish(struct document *document);
void document_free(struct document *document);

/* Whether the parser is between the scopes of a calling-context tree, in nothing unfinished, so
 * that another could go on from here. To be asked only where the input goes on with "<". */
bool document_can_pause(struct document *document);
void document_pause(struct document *document);
/* A new parser, at the scope and the line that have been reached since. */
void document_resume(struct document *document, struct bytes prolog);

/* Fails if the tree has passed a limit. */
bool document_check(struct document *document);
