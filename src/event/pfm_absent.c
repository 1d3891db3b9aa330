/* For programs that are built without libpfm4. */
#include "event/pfm.h"

struct error *pfm_encode(UNUSED const char *name, UNUSED struct event_choice *choice, bool *found)
{
	*found = false;
	return NULL;
}

struct error *pfm_each(UNUSED catalog_visitor *visit, UNUSED void *context)
{
	return error_new(ERROR_FAILED, "this program was built without libpfm4");
}
