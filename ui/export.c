#include "ui/export.h"

#include "base/array.h"
#include "base/error.h"
#include "base/path.h"
#include "base/text.h"
#include "report/folded.h"
#include "report/report.h"
#include "report/row_text.h"
#include "ui/cli/output.h"
#include "ui/command.h"
#include "ui/diagnosis.h"
#include "ui/panes/summary_pane.h"
#include "ui/prompt.h"
#include "ui/replacement.h"
#include "ui/tabs.h"
#include "ui/term/paint.h"
#include "ui/term/terminal.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* Nothing confirms that the terminal took it, so it is also shown. */
void export_text(struct browser *browser, const char *text)
{
    char *inert = text_inert(text);
    terminal_copy(inert);
    browser_say(browser, "Sent to the clipboard: %s", inert);
    free(inert);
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

void export_command(struct browser *browser)
{
    export_text(browser, command_for_view(browser, REPORT_TEXT, 0));
}

static enum report_format format_for(const char *path)
{
    const char *dot = strrchr(path_base(path), '.');
    if (fnmatch("*.pb.gz", path, FNM_CASEFOLD) == 0)
        return REPORT_PPROF;
    for (enum report_format format = 0; dot && format < REPORT_FORMATS; format++)
        if (strcasecmp(dot + 1, report_format_names[format]) == 0)
            return format;
    return REPORT_TEXT;
}

static uint32_t text_width_for(enum report_format format)
{
    return format == REPORT_TEXT ? (uint32_t)clamp(COLS, NARROWEST_REPORT, INT16_MAX) : 0;
}

static bool write_view(struct browser *browser, const char *path)
{
    struct report_options options = {format_for(path),
                                     NO_ID,
                                     NO_ID,
                                     .width = text_width_for(format_for(path)),
                                     .folds_change = true,
                                     .screen_columns = &browser->shown.columns};

    struct error error = {0};
    const struct summary *summary = summary_is_open(browser) ? diagnosis_at_hand(browser) : NULL;
    struct replacement file;
    bool has_started = replacement_start(&file, path);
    if (has_started && summary)
        output_summary(browser->session, summary, &browser->request, &options, file.out);
    else if (has_started)
        report_write(current_tab(browser)->view, &options, file.out, &error);
    if (!has_started || !replacement_finish(&file, !failed(&error))) {
        browser_warn(browser, "Cannot write %s: %s", path,
                     failed(&error) ? error.text : strerror(errno));
        return false;
    }
    browser_say(browser, "Wrote %s. To print this %s:\n%s", path,
                options.format == REPORT_PPROF ? "run"
                : summary                      ? "view"
                                               : "view, with every row to that depth",
                command_for_view(browser, options.format, options.width));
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

static bool is_input(const struct session *session, const struct stat *file)
{
    struct stat input;
    array_each (profile, &session->profiles)
        array_each (path, &(*profile)->files)
            if (stat(*path, &input) == 0 && input.st_dev == file->st_dev &&
                input.st_ino == file->st_ino)
                return true;
    return false;
}

static bool accept_path(struct browser *browser, const char *typed)
{
    if (!*typed)
        return true;
    const char *home = getenv("HOME");
    const char *path = home && strncmp(typed, "~/", 2) == 0
                           ? browser_keep(browser, "%s%s", home, typed + 1)
                           : typed;
    if (summary_is_open(browser) && format_for(path) != REPORT_TEXT &&
        format_for(path) != REPORT_JSON) {
        browser_warn(browser, "The summary is written as text or .json.");
        return false;
    }
    struct error error = {0};
    if (format_for(path) == REPORT_FOLDED && !report_can_fold(current_tab(browser)->view, &error)) {
        browser_warn(browser, "%s.", error.text);
        return false;
    }
    struct stat file;
    if (lstat(path, &file) != 0)
        return write_view(browser, path);
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || is_input(browser->session, &file)) {
        browser_warn(browser, "%s is part of the profile, or no regular file: choose another name.",
                     path);
        return false;
    }
    prompt_open(browser, &overwrite_prompt, path);
    browser_warn(browser, "%s exists.", path);
    return true;
}

static const struct prompt path_prompt = {
    "write to: ",
    accept_path,
    .advice = "A file name. One that ends in .csv, .json, .folded or .pb.gz picks that format.",
};

void export_view(struct browser *browser)
{
    prompt_open(browser, &path_prompt, NULL);
}
