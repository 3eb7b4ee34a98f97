/* Turns a symbol into the name that the source code uses. Reports for scripts keep the symbol. */
#pragma once

/* A new string, such as grid::sweep for __grid_MOD_sweep, or Rust's name without its hash.
 * `file` is where it is defined, or "". */
char *readable_name(const char *name, const char *file);
