#include "load/otf2/archive.h"

#include "base/error.h"

bool otf2_load_archive(struct load *load)
{
    return fail(load->error, "%s: an OTF2 trace, but this proftree was built without libotf2",
                load->inputs->name);
}
