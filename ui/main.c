#include "base/text.h"
#include "ui/session.h"

#include <locale.h>

_Noreturn void out_of_memory(void)
{
    fputs("proftree: out of memory\n", stderr);
    _Exit(EXIT_UNREADABLE);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    struct error error = {0};
    struct options options;
    struct session session = {0};
    enum exit_status status = options_parse(&options, argc, argv, &error)
                                  ? session_open(&session, &options, &error)
                                  : EXIT_USAGE;
    if (!status && !report_write(session.view, &options.report, stdout, &error))
        status = EXIT_UNREADABLE;
    if (session.profile)
        array_each (warning, &session.profile->warnings)
            fprintf(stderr, "proftree: warning: %s\n", *warning);
    if (status)
        fprintf(stderr, "proftree: %s\n", error.text);
    session_close(&session);
    options_free(&options);
    return (int)status;
}
