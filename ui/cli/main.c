#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "load/catalog.h"
#include "present/shell_line.h"
#include "report/gate_report.h"
#include "ui/browser.h"
#include "ui/cli/attach.h"
#include "ui/cli/bus_error.h"
#include "ui/cli/load_bar.h"
#include "ui/cli/options.h"
#include "ui/cli/output.h"
#include "ui/cli/run.h"
#include "ui/cli/session.h"
#include "ui/cli/wrapper.h"
#include "ui/picker.h"
#include "ui/term/terminal.h"
#include "view/gate.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

_Noreturn void out_of_memory(void)
{
    load_bar_stop();
    terminal_close();
    fputs("proftree: out of memory\n", stderr);
    _Exit(EXIT_FAILED);
}

static void print_message(const char *label, const char *text)
{
    char *safe_text = text_sanitize(text);
    fprintf(stderr, "proftree: %s%s\n", label, safe_text);
    free(safe_text);
}

static void print_warnings(const struct session *session)
{
    if (session->study)
        array_each (warning, &session->study->warnings)
            print_message("warning: ", *warning);
    else
        array_each (profile, &session->profiles)
            array_each (warning, &(*profile)->warnings)
                print_message("warning: ", *warning);
}

static enum exit_status browse(struct session *session, struct error *error)
{
    if (!terminal_open(!session->options->no_mouse, error))
        return EXIT_USAGE;
    struct browser *browser = browser_new(session);
    browser_run(browser);
    browser_free(browser);
    return EXIT_DONE;
}

/* Evaluates --fail-above before the report, so that a usage error leaves no partial output. The
 * verdict is printed after the report. */
static enum exit_status evaluate_gate(struct session *session, struct gate *gate,
                                      struct error *error)
{
    if (!gate_judge(gate, &session->request, session->study,
                    gate_parse_percent(session->options->fail_above), error))
        return error->is_about_input ? EXIT_FAILED : EXIT_USAGE;
    if (gate->focus_is_empty)
        array_push(&session->study->warnings,
                   "--focus keeps no row, so --fail-above judges only the total");
    return EXIT_DONE;
}

static enum exit_status open_and_show(struct options *options, struct error *error)
{
    struct session session;
    if (options->report.format == REPORT_PPROF && isatty(STDOUT_FILENO)) {
        fail(error, "--report=pprof is binary; send it to a file, as with >run.pb.gz");
        return EXIT_USAGE;
    }
    options->wants_report |= !isatty(STDOUT_FILENO);
    struct winsize window;
    if (options->wants_report && !options->report.width &&
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
        options->report.width = window.ws_col > MIN_REPORT_WIDTH ? window.ws_col : MIN_REPORT_WIDTH;
    options->load.progress = load_bar_start(options);
    enum exit_status status = session_open(&session, options, error);
    struct gate gate = {0};
    if (status == EXIT_DONE && options->fail_above)
        status = evaluate_gate(&session, &gate, error);
    if (!load_bar_stop()) {
        *error = (struct error){0};
        fail(error, "loading was stopped");
        status = EXIT_FAILED;
    }
    if (status == EXIT_DONE && !options->wants_report)
        status = browse(&session, error);
    else if (status == EXIT_DONE && !output_report(&session, stdout, error))
        status = EXIT_FAILED;
    terminal_close();
    fflush(stdout);
    int write_errno = errno; /* main reports a failed write, after the calls below */
    print_warnings(&session);
    if (status == EXIT_DONE && gate_has_failed(&gate)) {
        gate_put_text(&gate, session.study, gate_parse_percent(options->fail_above), stderr);
        status = EXIT_REGRESSION;
    }
    gate_free(&gate);
    session_close(&session);
    errno = write_errno;
    return status;
}

/* Lets the user pick a profile, and returns to the picker if that profile cannot be opened. */
static enum exit_status pick_and_show(struct options *options, const catalog *entries,
                                      struct error *error)
{
    struct picker picker = picker_start(options->paths.items[0], entries);
    text_list given_baseline = options->baseline_paths;
    for (;;) {
        if (!terminal_open(!options->no_mouse, error))
            return EXIT_USAGE;
        picker_run(&picker);
        terminal_close();
        if (picker.run < 0)
            return EXIT_DONE;
        const char *baseline = picker.baseline < 0 ? NULL : entries->items[picker.baseline].path;
        options->paths.items[0] = entries->items[picker.run].path;
        options->baseline_paths = baseline ? (text_list){&baseline, 1, 1} : given_baseline;
        enum exit_status status = open_and_show(options, &picker.failure);
        options->baseline_paths = given_baseline;
        if (status == EXIT_DONE)
            return status;
    }
}

/* Shows the profile. If that fails, and the path is a folder that holds profiles, offers those. */
static enum exit_status open_or_pick(struct options *options, struct error *error)
{
    enum exit_status status = open_and_show(options, error);
    if (status != EXIT_FAILED || options->wants_report || options->paths.count > 1 ||
        options->series || options->repeats)
        return status;
    catalog entries = catalog_list(options->paths.items[0], &options->load);
    if (entries.count) {
        *error = (struct error){0};
        status = pick_and_show(options, &entries, error);
    }
    catalog_free(&entries);
    return status;
}

static enum exit_status attach_and_show(struct options *options, struct error *error)
{
    struct attached attached = {0};
    options->wants_report |= !isatty(STDOUT_FILENO);
    enum exit_status status = attach_open(&attached, options, error);
    if (status == EXIT_DONE)
        status = open_and_show(options, error);
    return attach_close(&attached, error) || status != EXIT_DONE ? status : EXIT_FAILED;
}

/* Runs in the recorder's process (see wrapper.h). The wrapper exits with the recorded program's
 * status, so the user does not see the status that this returns. */
static int run_and_show(struct options *options)
{
    struct error error = {0};
    char *folder = run_record(options, &error);
    if (failed(&error))
        print_message("", error.text);
    if (!folder)
        return EXIT_NOT_RECORDED;
    bus_error_catch();
    options->paths.items[0] = folder;
    error = (struct error){0};
    if (open_and_show(options, &error) != EXIT_DONE) {
        print_message("", error.text);
    } else if (options->report.format == REPORT_TEXT || !options->output) {
        char *command = shell_line(&(string_list){&folder, 1, 1});
        print_message("the recording is kept; browse it with: ", command);
        free(command);
    }
    free(folder);
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    /* Not LC_ALL: numbers must be read and written with a decimal point in every locale. */
    setlocale(LC_CTYPE, "");
    memory_set_up();
    struct error error = {0};
    struct options options;
    enum exit_status status = EXIT_DONE;
    bool is_parsed = options_parse(&options, argc, argv, &error);
    if (is_parsed && options.wants_run && !options.wants_help && !options.wants_version) {
        int run_status = run_and_show(&options);
        options_free(&options);
        return run_status;
    }
    bus_error_catch();
    if (!is_parsed)
        status = EXIT_USAGE;
    else if (options.wants_help)
        options_print_help(stdout);
    else if (options.wants_version)
        puts(PACKAGE_STRING);
    else if (options.attach)
        status = attach_and_show(&options, &error);
    else
        status = open_or_pick(&options, &error);

    /* A closed pipe, as with `| head`, is no error. A full disk is. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && status == EXIT_DONE) {
        fail(&error, "cannot write the report: %s", strerror(errno));
        status = EXIT_FAILED;
    }
    if (status != EXIT_DONE && status != EXIT_REGRESSION)
        print_message("", error.text);
    options_free(&options);
    return (int)status;
}
