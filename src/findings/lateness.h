/* Uneven and serial work: the parts of the account in which workers wait for another's work. */
#pragma once

#include "findings/detector.h"

void lateness_find(const struct detector *detector);
