/* The summary's JSON, and its pieces. Results are freed when the test ends. */
#pragma once

#include "tests/support/ask.h"

/* Frames and stacks for `planted`. */
#define MPI "@libmpich.so.12"
#define GOMP "@libgomp.so.1"
#define LIBC "@libc.so.6"
#define MASTER "main;GOMP_parallel" GOMP ";"
#define FOLLOWER "start_thread" LIBC ";gomp_thread_start" GOMP ";"

const char *summary_of(const char *arguments);
/* Of a run that is planted with these lines. */
const char *summary_for(const char *lines);

/* Its line of the JSON, or "". */
const char *finding(const char *summary, unsigned position);
/* In their order, each followed by a blank. */
const char *kinds(const char *summary);
/* The first number under that key. */
double number(const char *json, const char *key);
/* The share of a part of the account, or of an activity; 0 if it is not listed. */
double part(const char *summary, const char *name);
double activity(const char *summary, const char *name);
/* A finding's command as a line for `printed`, or NULL. */
const char *command_in(const char *line);

#define assert_kinds(summary, wanted) cr_assert_str_eq(kinds(summary), wanted, "%s", summary)
#define assert_silent_on(text, words)                                                              \
    cr_assert_null(strstr(text, words), "%s is in %s", words, text)
