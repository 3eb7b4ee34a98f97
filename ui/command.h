/* The command line that prints what the screen shows. */
#pragma once

#include "ui/browser.h"

/* Quoted for a POSIX shell; kept by the browser. */
const char *command_for_view(struct browser *browser, enum report_format format, uint32_t width);
