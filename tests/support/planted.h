/* Small runs with known costs, written as `perf script` would print them. */
#pragma once

/* Each line is "PID/TID SAMPLES STACK", and a sample is a millisecond of cpu-clock. A stack's
 * frames stand between semicolons, outermost first, as NAME[:LINE][@MODULE]. A module is in
 * /usr/lib; without one the frame is in /home/app, and a line is in app.c. "PID/TID=NAME" gives the
 * command. Returns the path of a scratch file. */
const char *planted(const char *name, const char *lines);
/* The same, with samples a millisecond apart. The threads start together, and each one's lines
 * stand together in their order. The stack "-" is a pause without samples. */
const char *planted_in_time(const char *name, const char *lines);
