#include "ui/cli/command.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "report/report.h"
#include "view/explore.h"
#include "view/request.h"
#include "view/view.h"
#include "view/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_word(FILE *out, const char *option, const char *value)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
    if (!value)
        return;
    fprintf(out, " %s", option);
    if (*value && !value[strspn(value, plain)]) {
        fputs(value, out);
        return;
    }
    putc('\'', out);
    for (; *value; value++)
        if (*value == '\'')
            fputs("'\\''", out);
        else
            putc(*value, out);
    putc('\'', out);
}

static void put_words(FILE *out, const char *option, const text_list *values)
{
    array_each (value, values)
        put_word(out, option, *value);
}

static void put_zoom(FILE *out, struct view *view)
{
    path_list patterns = explore_patterns_to(view, view->top);
    array_each (pattern, &patterns)
        put_word(out, "--zoom=", *pattern);
    path_list_free(&patterns);
}

/* Options cannot say which rows are open, only how deep they go. */
static uint32_t open_depth(struct view *view)
{
    uint32_t deepest = 0;
    for (struct row *row = walk_first(view); row; row = walk_next(view, row))
        deepest = row_depth(view, row) > deepest ? row_depth(view, row) : deepest;
    return deepest;
}

static void put_view(FILE *out, const struct request *request, const struct tab *tab)
{
    struct view *view = tab->view;
    fprintf(out, " --view=%s", view_kind_names[view->layout.kind]);
    if (view->layout.kind == VIEW_FLAT && view->layout.grouping != BY_PROCEDURE)
        fprintf(out, " --group-by=%s", grouping_names[view->layout.grouping]);
    if (view->study->listed.count > 1)
        put_word(out, "--metric=", request->metric);
    if (tab->sort != SORT_DEFAULT)
        fprintf(out, " --sort=%s", sort_names[tab->sort - SORT_INCLUSIVE]);
    fputs(tab->reverse ? " --reverse" : "", out);
    put_word(out, "--focus=", view->focus ? request->focus : NULL);
    put_word(out, "--filter=", request->filter);
    put_zoom(out, view);
    fprintf(out, " --depth=%u", open_depth(view));
}

const char *command_for_view(struct browser *browser, enum report_format format)
{
    const struct request *request = &browser->request;
    const struct options *options = browser->session->options;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        out_of_memory();
    fprintf(out, "proftree --report=%s", report_format_names[format]);
    put_view(out, request, current_tab(browser));
    put_words(out, "--hide=", &request->study.hide);
    put_words(out, "--derive=", &request->study.derive);
    if (request->study.thread != NO_ID)
        fprintf(out, " --thread=%u", request->study.thread);
    fputs(request->imbalance ? " --imbalance" : "", out);
    put_word(out, "--symbols=", options->load.symbols);
    put_words(out, "--baseline=", &options->baseline_paths);
    array_each (path, &options->paths)
        put_word(out, (*path)[0] == '-' && (*path)[1] ? "./" : "", *path);
    if (fclose(out) != 0)
        out_of_memory();
    const char *kept = browser_keep(browser, "%s", text);
    free(text);
    return kept;
}
