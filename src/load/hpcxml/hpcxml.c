/* HPCToolkit's experiment.xml, as hpcprof wrote it from 2009 to 2022. */
#include "load/hpcxml/hpcxml.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "load/hpctoolkit.h"
#include "load/hpcxml/document.h"
#include "load/hpcxml/reader.h"

#include <stdlib.h>
#include <string.h>

/* The first is the format's root element. The next two are old formats, which are recognised so
 * that the error can name them. The last two match a file that ends inside its DTD. */
static const char *const signatures[] = {
    "<" EXPERIMENT_ROOT,        "<CSPROFILE", "<HPCVIEWER", "<!DOCTYPE " EXPERIMENT_ROOT,
    "<!DOCTYPE hpc-experiment",
};

static const char *const file_names[] = {"experiment.xml", "experiment.xml.gz", "callpath.xml",
                                         NULL};

/* Whether the tag starts a line or follows another tag. Any text may stand on earlier lines, so
 * that the XML parser reports stray text, and the format is not called unknown. */
static bool has_tag(const char *text, const char *tag)
{
    size_t size = strlen(tag);
    for (const char *at = text; (at = strstr(at, tag)); at += size) {
        const char *before = at;
        while (before > text && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if ((before == text || strchr(">\r\n", before[-1])) && strchr(" \t\r\n/>[", at[size]))
            return true;
    }
    return false;
}

static bool probe(const struct head *head)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (has_tag(head->text, signatures[i]))
            return true;
    return false;
}

static void find(const struct directory *directory, path_list *files)
{
    for (size_t i = 0; file_names[i]; i++) {
        char *path = path_join(directory->path, file_names[i]);
        if (path_is_regular(path)) {
            array_push(files, path);
            return;
        }
        free(path);
    }
}

static bool load_experiment(struct load *load)
{
    if (load->input_count > 1)
        return fail(load->error, "%s: a second experiment; " COMPARE_RUNS, load->inputs[1].name);
    struct document document;
    document_open(&document, load);
    bool loaded = reader_feed(&document);
    input_close(load->inputs); /* frees a file descriptor for the per-thread files */
    loaded = loaded && document_finish(&document);
    hpctoolkit_annotate(load->profile);
    document_free(&document);
    return loaded;
}

const struct loader hpcxml_loader = {.name = "hpctoolkit-xml",
                                     .probe = probe,
                                     .load = load_experiment,
                                     .find = find,
                                     .name_patterns = file_names};
