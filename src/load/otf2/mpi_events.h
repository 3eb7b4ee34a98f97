/* Handles the events of MPI messages and collectives. Their bytes and waiting time are charged to
 * the enclosing call. */
#pragma once

#include "load/otf2/trace.h"

/* The callbacks' user data must be a struct otf2_track. */
void otf2_set_mpi_callbacks(OTF2_EvtReaderCallbacks *callbacks);
