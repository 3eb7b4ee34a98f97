/* The entry for libFuzzer. Each input is a bundle, which is unpacked under TMPDIR and opened.
 * If FUZZ_PROFILE names a profile, each input instead defines a metric to derive from it. */
#include "base/path.h"
#include "load/load.h"
#include "tests/fuzz/bundle.h"
#include "tests/fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void out_of_memory(void)
{
    abort();
}

/* The linker sends calls for mapped files here. ASan guards the ends of a copy, not of a mapping.
 * NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(bytes_map) __real_bytes_map, __wrap_bytes_map;
__typeof__(bytes_unmap) __real_bytes_unmap, __wrap_bytes_unmap;

bool __wrap_bytes_map(struct bytes *bytes, const char *path, struct error *error)
{
    bool mapped = __real_bytes_map(bytes, path, error);
    if (mapped && bytes->size) {
        struct bytes copy = {duplicate(bytes->at, bytes->size, 1), bytes->size};
        __real_bytes_unmap(bytes);
        *bytes = copy;
    }
    return mapped;
}

void __wrap_bytes_unmap(struct bytes *bytes)
{
    if (bytes->size)
        free((void *)bytes->at);
    *bytes = (struct bytes){0};
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void open_bundle(struct bytes bundle)
{
    enum { SMALL_PIECE = 200 };
    char *folder = bundle_unpack(bundle);
    char *symbols = path_join(folder, "symbols.txt");
    struct load_options options = {.symbols = path_is_regular(symbols) ? symbols : NULL,
                                   .jobs = 1,
                                   .piece_bytes = bundle.size % 3 ? 0 : SMALL_PIECE};
    struct error error = {0};
    struct profile *profile = load_profile((const char *[]){folder}, 1, &options, &error);
    if (failed(&error) == (profile != NULL))
        abort();
    if (profile)
        exercise_profile(profile, bundle.size);
    profile_free(profile);
    free(symbols);
    bundle_remove(folder);
}

static void derive_from(struct bytes text, const char *path)
{
    struct profile *profile = load_profile(&path, 1, &(struct load_options){0}, &(struct error){0});
    if (!profile)
        abort();
    char *definition = format_text("%.*s", (int)text.size, text.at);
    exercise_definition(profile, definition);
    free(definition);
    profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {size ? data : (const uint8_t *)"", size};
    const char *profile = getenv("FUZZ_PROFILE");
    if (profile)
        derive_from(input, profile);
    else
        open_bundle(input);
    return 0;
}
