#include "load/nsight/exports.h"

#include "base/error.h"

bool nsight_load_exports(struct load *load)
{
    return fail(load->error,
                "%s: a file of Nsight Systems, but this proftree was built without libsqlite3, "
                "which reads what nsys export writes",
                load->inputs->name);
}
