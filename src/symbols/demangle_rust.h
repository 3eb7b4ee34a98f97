/* Demangles Rust's "v0" names, which start with _R. The C++ runtime handles only Rust's legacy
 * mangling. */
#pragma once

/* A new string, without the crates' hashes and without a suffix such as .llvm.123, as Rust's own
 * backtraces and perf print it. NULL if the name is not of that kind, or exceeds LIMIT_NAME_BYTES.
 */
char *demangle_rust(const char *name);
