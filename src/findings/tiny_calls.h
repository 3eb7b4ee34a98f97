/* Procedures that are called so often that the calls themselves weigh. */
#pragma once

#include "findings/inquiry.h"

void tiny_calls_find(const struct inquiry *inquiry);
