/* In which run of a history a routine changed. */
#pragma once

#include "findings/inquiry.h"

void turns_find(struct inquiry *inquiry);
