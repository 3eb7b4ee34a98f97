/* Reads tauprofile.xml and snapshot.N.C.T, each of which is a sequence of XML blocks with any
 * number of threads. */
#pragma once

#include "load/tau/tau_run.h"

#define TAU_XML_START "<profile_xml"

bool tau_read_xml(struct tau_run *run, struct input *input);
