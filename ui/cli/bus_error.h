/* A mapped file that is cut in the middle of a read raises SIGBUS. */
#pragma once

/* From now on that gives the terminal back, names the file and ends the program. */
void bus_error_catch(void);
