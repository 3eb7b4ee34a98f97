/* Profiles that proftree does not read are named, with what to do about them. */
#include "tests/support/ask.h"

#define REFUSAL(bytes) refusal("%s", scratch_bytes("in", bytes, sizeof(bytes) - 1))

Test(foreign, texts)
{
    assert_contains(REFUSAL("v 10500 3\nx 5 a.out\n+ 0\n"), "heaptrack_print");
    assert_contains(refusal("%s", scratch_text("heaptrack.app.7.zst", "\x28\xb5\x2f\xfd")),
                    "heaptrack_print");
    assert_contains(REFUSAL("desc: (none)\ncmd: ./app\ntime_unit: i\n"), "Massif");
    assert_contains(REFUSAL("{\"dhatFileVersion\":2\n,\"mode\":\"heap\"}\n"), "DHAT");
    assert_contains(
        REFUSAL("         4 function calls in 0.1 seconds\n\n"
                "   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n"
                "        1    0.100    0.100    0.100    0.100 app.py:1(<module>)\n"),
        "cProfile -o");
    assert_contains(REFUSAL("Flat profile:\n\n  %   cumulative   self              self     total\n"
                            " time   seconds   seconds    calls  ms/call  ms/call  name\n"),
                    "gmon.out");
}

Test(foreign, binary_files)
{
    assert_contains(REFUSAL("SQLite format 3\0CREATE TABLE rocpd_metadata"), "rocpd convert");
    assert_contains(REFUSAL("memray\0\13\0\0\0"), "memray");
    assert_contains(REFUSAL("\x04\x22\x4d\x18\x64\x40"), "memray");
    assert_contains(REFUSAL("NVR\0\2\0\0\0"), "Nsight Compute");
    assert_contains(REFUSAL("3.41\0\0\0\0\x37\x35\x64\0\0\0\0\0"), "darshan-parser");
    assert_contains(REFUSAL("\n\2\x50\0\n\x23\x62\x21"
                            "the state of a track, in 33 bytes"),
                    "traceconv");
}
