/* Rust's mangling "v0", whose names start with _R. The C++ runtime knows only the older one. */
#pragma once

/* A new string, without the crates' hashes and without a suffix such as .llvm.123, as Rust's own
 * backtraces and perf print it. NULL if the name is not of that kind, or grows past the limit. */
char *demangle_rust(const char *name);
