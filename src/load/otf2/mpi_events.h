/* Messages and collectives. Their bytes and their waiting belong to the call that they lie in. */
#pragma once

#include "load/otf2/trace.h"

/* Their user data are a struct otf2_track. */
void otf2_set_mpi_callbacks(OTF2_EvtReaderCallbacks *callbacks);
