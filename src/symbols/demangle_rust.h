/* Demangles Rust's "v0" names, which start with _R. The C++ runtime handles only Rust's legacy
 * mangling. */
#pragma once

/* Returns the name as Rust's own backtraces and perf print it, in a new string: without the crates'
 * hashes, and without a suffix such as .llvm.123. Punycode is not decoded. Returns NULL if the name
 * is not a valid v0 name, is nested too deeply, or needs more than LIMIT_NAME_BYTES to expand. */
char *demangle_rust(const char *name);
