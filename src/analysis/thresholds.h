/* The main limits by which the analysis and the findings decide, with reasons. A share is of the
 * run's length unless it says otherwise. */
#pragma once

/* Less than this share is not worth a reader's attention. */
#define NOTABLE 0.05

/* A difference this small is a stray sample or rounding. */
#define NEGLIGIBLE 0.02

/* A part this large characterises the whole. For example, it makes a procedure one of a thread's
 * jobs, or a flaw of the recording worth reporting. */
#define SUBSTANTIAL 0.25

/* A part this large may be named as the cause of the whole. */
#define MAJORITY 0.5

/* A part this large is reported as if it were the whole. */
#define NEARLY_ALL 0.9

/* With fewer samples than this, a share is uncertain by more than ten percentage points. */
#define FEW_SAMPLES 100

/* It takes this many samples in a row to show that a thread stayed in one state. With fewer, steps
 * that are shorter than the period could alternate unseen. */
#define SAMPLES_IN_A_ROW 10

/* A message itself takes about this many seconds, so a shorter call has waited for nobody. */
#define SHORTEST_WAIT 50e-6

/* A scheduler takes a core away for a few time slices. So in CPU time, periods of work and waiting
 * that are shorter than this (in seconds) may only be threads that take turns on a core. */
#define SHORTEST_CPU_PHASE 0.05

/* If every worker stays in a single wait for this many seconds, the job hangs. In a shorter
 * recording, nearly all of its length is enough. */
#define HANG_SECONDS 2.0

/* Fewer calls than this are not worth a change to the code, whatever their share of a short run. */
#define MANY_CALLS 1e6

/* The most that a call and its return cost, in seconds and in instructions or cycles. */
#define CALL_SECONDS 3e-9
#define CALL_INSTRUCTIONS 10
#define TIMER_SECONDS 500e-9 /* what an instrumenting timer adds to a call */

/* A kernel that ends sooner than this (in seconds) is about as short as its own launch. */
#define SHORT_KERNEL 10e-6

/* An access that misses the last-level cache costs as much as a hundred hits. So if this share of
 * the accesses miss, they take half of the time. */
#define MANY_MISSES 0.01
