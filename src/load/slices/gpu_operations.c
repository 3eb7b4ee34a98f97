#include "load/slices/gpu_operations.h"

#include "base/scan.h"

#include <string.h>
#include <strings.h>

static bool starts_with_nocase(const char *name, const char *prefix)
{
    return strncasecmp(name, prefix, strlen(prefix)) == 0;
}

enum gpu_operation gpu_operation_by_name(const char *name)
{
    if (starts_with_nocase(name, "memcpy") || starts_with_nocase(name, "__amd_rocclr_copy"))
        return GPU_COPY;
    if (starts_with_nocase(name, "memset") || starts_with_nocase(name, "__amd_rocclr_fill"))
        return GPU_MEMSET;
    return GPU_KERNEL;
}

/* The kernels of NCCL, RCCL, MSCCL and NVSHMEM spend their time moving data or waiting for it. */
static bool is_communication_kernel(const char *kernel)
{
    scan_literal(&kernel, "void ");
    return starts_with(kernel, "nccl") || starts_with(kernel, "rccl") ||
           starts_with(kernel, "msccl") || starts_with(kernel, "nvshmem");
}

uint32_t gpu_operation_procedure(struct profile *profile, enum gpu_operation operation,
                                 const char *name, const char *module)
{
    static const char *const modules[] = {
        [GPU_KERNEL] = "kernel", [GPU_COPY] = "gpu_memcpy", [GPU_MEMSET] = "gpu_memset"};
    struct procedure procedure = {
        profile_intern(profile, name),
        profile_intern(profile, module && *module ? module : modules[operation]),
        .is_gpu_operation = true};
    if (operation != GPU_KERNEL)
        procedure.activity_hint = ACTIVITY_MEMORY;
    else if (is_communication_kernel(name))
        procedure.activity_hint = ACTIVITY_COMMUNICATION;
    return profile_intern_procedure(profile, procedure);
}
