/* The loader of folded stacks, the input of flamegraph.pl, such as "main;solve;dot 3". */
#pragma once

#include "load/loader.h"

extern const struct loader folded_loader;
