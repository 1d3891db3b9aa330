#include "anyperf.h"

const char *anyperf_version(void)
{
	return ANYPERF_VERSION;
}
