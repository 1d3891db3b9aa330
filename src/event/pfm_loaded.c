/* Linking libpfm4 would slow the start of every command. */
#include "event/pfm_library.h"

struct error *libpfm_open(struct libpfm *pfm)
{
	return library_load("libpfm.so.4", "libpfm4", LIBRARY_NAMES(LIBPFM_FUNCTIONS), pfm);
}
