/* For static programs, which cannot load a library. */
#include "event/pfm_library.h"

#define ADDRESS(function) function,

struct error *libpfm_open(struct libpfm *pfm)
{
	*pfm = (struct libpfm){LIBPFM_FUNCTIONS(ADDRESS)};
	return NULL;
}
