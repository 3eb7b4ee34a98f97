#include "ui/export.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "report/folded.h"
#include "report/report.h"
#include "report/row_text.h"
#include "study/study.h"
#include "ui/cli/options.h"
#include "ui/cli/output.h"
#include "ui/command.h"
#include "ui/panes/flame_pane.h"
#include "ui/prompt.h"
#include "ui/replacement.h"
#include "ui/summary_cache.h"
#include "ui/tabs.h"
#include "ui/term/paint.h"
#include "ui/term/terminal.h"
#include "view/request.h"
#include "view/view.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The terminal does not confirm the copy, so the text is also shown. */
void export_text(struct browser *browser, const char *text)
{
    char *safe_text = text_sanitize(text);
    terminal_copy(safe_text);
    browser_say(browser, "Sent to the clipboard: %s", safe_text);
    free(safe_text);
}

void export_row(struct browser *browser)
{
    const struct tab *tab = current_tab(browser);
    if (!tab->cursor)
        return;
    char *text = row_text(tab->view, tab->cursor);
    export_text(browser, text);
    free(text);
}

/* Returns false, with a message, if that format needs the summary and it cannot be made. */
static bool ensure_summary(struct browser *browser, enum report_format format)
{
    return !output_needs_summary(command_view(browser), format) || summary_cache_make(browser);
}

static enum report_format default_format(const struct browser *browser)
{
    return flame_is_open(browser) && command_view(browser) != PAGE_TIMELINE ? REPORT_SVG
                                                                            : REPORT_TEXT;
}

void export_command(struct browser *browser)
{
    if (ensure_summary(browser, default_format(browser)))
        export_text(browser, command_for_view(browser, default_format(browser), 0));
}

static const struct extension {
    const char *pattern;
    enum report_format format;
} extensions[] = {
    {"*.txt", REPORT_TEXT},          {"*.text", REPORT_TEXT},   {"*.md", REPORT_MARKDOWN},
    {"*.markdown", REPORT_MARKDOWN}, {"*.svg", REPORT_SVG},     {"*.html", REPORT_HTML},
    {"*.htm", REPORT_HTML},          {"*.csv", REPORT_CSV},     {"*.json", REPORT_JSON},
    {"*.folded", REPORT_FOLDED},     {"*.pb.gz", REPORT_PPROF}, {"*.pprof", REPORT_PPROF},
};

static uint32_t text_width_for(enum report_format format)
{
    return format == REPORT_TEXT ? (uint32_t)clamp(COLS, MIN_REPORT_WIDTH, INT16_MAX) : 0;
}

/* Writes a flame graph or timeline from a new study, as the command line would, since the
 * timeline's range of time may differ from the current study's. */
static void write_from_new_session(const struct session *session, const struct options *options,
                                   FILE *out, struct error *error)
{
    struct session fresh = {options, .request = options->request};
    fresh.study = request_open_study(&options->request, &session->profiles, session->study,
                                     &terminal_progress, error);
    fresh.view = fresh.study ? request_open_view(&options->request, fresh.study, error) : NULL;
    if (fresh.view)
        output_report(&fresh, out, error);
    view_free(fresh.view);
    study_free(fresh.study);
}

/* Writes what the screen shows. Returns whether the report has just the table's open rows, which a
 * command line cannot reproduce exactly. */
static bool write_report(struct browser *browser, enum report_format format, FILE *out,
                         struct error *error)
{
    struct options options = command_options(browser, format, text_width_for(format));
    bool is_table = options.view < VIEW_KIND_COUNT && format != REPORT_SVG;
    if (output_needs_summary(options.view, format))
        output_summary(browser->session, summary_cache_get(browser),
                       format == REPORT_HTML ? &options.request : &browser->request,
                       &options.report, out, error);
    else if (is_table)
        report_write(current_tab(browser)->view,
                     &(struct report_options){format, NO_ID, NO_ID, .width = options.report.width,
                                              .folds_both_runs = true,
                                              .screen_columns = &browser->shown.columns},
                     out, error);
    else
        write_from_new_session(browser->session, &options, out, error);
    array_free(&options.request.zoom);
    return is_table && format != REPORT_PPROF;
}

static bool write_view(struct browser *browser, const char *path)
{
    enum report_format format = browser->format_to_write;
    if (!ensure_summary(browser, format))
        return false;
    struct error error = {0};
    struct replacement file;
    bool has_started = replacement_start(&file, path);
    bool has_open_rows = has_started && write_report(browser, format, file.out, &error);
    if (!has_started || !replacement_finish(&file, !failed(&error))) {
        browser_warn(browser, "Cannot write %s: %s", path,
                     failed(&error) ? error.text : strerror(errno));
        return false;
    }
    browser_say(browser, "Wrote %s. To print %s:\n%s", path,
                has_open_rows ? "this view, with every row to that depth" : "it again",
                command_for_view(browser, format, text_width_for(format)));
    return true;
}

static bool accept_overwrite(struct browser *browser, const char *answer)
{
    if (strcasecmp(answer, "y") == 0)
        write_view(browser, browser->typing.earlier_text);
    else
        browser_say(browser, "Nothing was written.");
    return true;
}

static const struct prompt overwrite_prompt = {"Write over it? (y/n) ", accept_overwrite,
                                               .takes_one_key = true};

static bool is_profile_file(const struct session *session, const char *path)
{
    array_each (profile, &session->profiles)
        array_each (input, &(*profile)->files)
            if (path_is_same_file(*input, path))
                return true;
    return false;
}

/* Writes the file, or asks first if it exists. Returns false, with a message, if the file cannot be
 * written, so that the prompt for its name stays open. */
static bool write_in_format(struct browser *browser, const char *path, enum report_format format)
{
    struct error error = {0};
    if ((format != REPORT_SVG && !options_can_print(command_view(browser), format, &error)) ||
        (format == REPORT_FOLDED && !report_can_fold(current_tab(browser)->view, &error))) {
        browser_warn(browser, "Cannot write %s: %s.", path, error.text);
        return false;
    }
    browser->format_to_write = format;
    struct stat file;
    if (lstat(path, &file) != 0)
        return write_view(browser, path);
    if (!path_is_regular(path) || is_profile_file(browser->session, path)) {
        browser_warn(browser,
                     "%s is part of the profile, or not a regular file. Choose another name.",
                     path);
        return false;
    }
    prompt_open(browser, &overwrite_prompt, path);
    browser_warn(browser, "%s exists.", path);
    return true;
}

static bool accept_format(struct browser *browser, const char *answer)
{
    enum report_format format = 0;
    while (format < REPORT_FORMAT_COUNT &&
           (!*answer || *report_format_names[format] != tolower(*answer)))
        format++;
    if (format < REPORT_FORMAT_COUNT)
        write_in_format(browser, browser->typing.earlier_text, format);
    else
        browser_say(browser, "Nothing was written.");
    return true;
}

static bool accept_path(struct browser *browser, const char *typed)
{
    static const struct prompt format_prompt = {
        "As (t)ext, (m)arkdown, (s)vg, (h)tml, (c)sv, (j)son, (f)olded or (p)prof? ", accept_format,
        .takes_one_key = true};
    if (!*typed)
        return true;
    const char *home = getenv("HOME");
    const char *path = home && strncmp(typed, "~/", 2) == 0
                           ? browser_intern(browser, "%s%s", home, typed + 1)
                           : typed;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (fnmatch(extensions[i].pattern, path, FNM_CASEFOLD) == 0)
            return write_in_format(browser, path, extensions[i].format);
    prompt_open(browser, &format_prompt, path);
    browser_warn(browser, "The ending of %s names no format.", path);
    return true;
}

void export_view(struct browser *browser)
{
    static const struct prompt path_prompt = {
        "write to: ", accept_path,
        .advice = "A name with .txt, .md, .html, .svg (a picture), .csv, .json, .folded or .pb.gz"};
    prompt_open(browser, &path_prompt, NULL);
}
