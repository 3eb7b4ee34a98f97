#include "ui/cli/bus_error.h"

#include "base/scan.h"
#include "base/text.h"
#include "ui/cli/load_bar.h"
#include "ui/cli/session.h"
#include "ui/term/terminal.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns the path in a line of /proc/self/maps, or NULL if the address is not in that line's
 * range. */
static const char *parse_maps_line(const char *line, uintptr_t address)
{
    uint64_t start, end;
    bool has_address = scan_hex(&line, &start) && scan_literal(&line, "-") &&
                       scan_hex(&line, &end) && start <= address && address < end;
    return has_address ? strchr(line, '/') : NULL;
}

static char *file_mapped_at(uintptr_t address)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[8192];
    const char *path = NULL;
    while (maps && !path && fgets(line, sizeof line, maps)) {
        line[strcspn(line, "\n")] = '\0';
        path = parse_maps_line(line, address);
    }
    if (maps)
        fclose(maps);
    return text_sanitize(path ? path : "a file");
}

/* The signal is raised by proftree's own read of a mapped file, never inside malloc or curses, so
 * the handler may call both. */
static void on_bus_error(int signal, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code != BUS_ADRERR) {
        raise(signal); /* another cause: SA_RESETHAND has restored the default action */
        return;
    }
    load_bar_stop();
    terminal_close();
    char *path = file_mapped_at((uintptr_t)info->si_addr);
    fprintf(stderr,
            "proftree: %s: truncated or removed while it was open; open the profile again\n", path);
    free(path);
    _Exit(EXIT_FAILED);
}

void bus_error_catch(void)
{
    struct sigaction action = {.sa_sigaction = on_bus_error,
                               .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)};
    sigaction(SIGBUS, &action, NULL);
}
