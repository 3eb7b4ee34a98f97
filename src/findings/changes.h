/* What changed since a baseline or in a history, and what is lost as a series scales. */
#pragma once

#include "findings/inquiry.h"

void changes_find(const struct inquiry *inquiry);
