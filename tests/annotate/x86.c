#include "annotate/x86.h"

#include <string.h>

void need_x86_64(void)
{
	if (strcmp(OUTPUT(RUN("uname", "-m")), "x86_64\n") != 0)
		test_skip("the program is written for x86-64");
}
