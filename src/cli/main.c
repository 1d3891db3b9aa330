#include <stdio.h>

#include "anyperf.h"

int main(void)
{
	return printf("anyperf version %s\n", anyperf_version()) < 0;
}
