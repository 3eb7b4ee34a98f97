#include "load/python_package.h"

#include "base/scan.h"

#include <string.h>

name_id python_package_name(struct profile *profile, const char *file)
{
    const char *package = strstr(file, "site-packages");
    package = package ? package : strstr(file, "dist-packages");
    if (!package)
        return NO_NAME;
    package += strlen("site-packages");
    if (!scan_literal(&package, "/") && !scan_literal(&package, "\\"))
        return NO_NAME;
    return profile_intern_bytes(profile, package, strcspn(package, "/\\."));
}
