/* Reading a mapped file that has been truncated raises SIGBUS. */
#pragma once

/* Installs a SIGBUS handler that restores the terminal, prints the file's name and exits. */
void bus_error_catch(void);
