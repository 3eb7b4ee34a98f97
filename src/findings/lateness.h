/* Uneven and serial work: the parts of the account in which workers wait for another's work. */
#pragma once

#include "findings/inquiry.h"

void lateness_find(const struct inquiry *inquiry);
