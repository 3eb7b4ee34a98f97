/* Turns a symbol into the name that the source code uses. Reports for scripts keep the symbol. */
#pragma once

/* Returns a new string, such as grid::sweep for __grid_MOD_sweep, a Rust name without its hash, or
 * a name without its "@@" version. `file` is the source file that defines the symbol, or "". */
char *readable_name(const char *name, const char *file);
