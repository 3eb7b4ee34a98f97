/* The call traces of DVM, a system that compiles annotated C and Fortran into parallel programs.
 * Its run-time library, Lib-DVM, can log each of its calls with a time. */
#pragma once

#include "load/loader.h"

extern const struct loader dvm_loader;
