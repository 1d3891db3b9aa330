/* For cases whose programs are written in x86-64's assembly language. */
#pragma once

#include "support/run.h"

#define ANNOTATE(...) ANYPERF("annotate", "--symfs=root", __VA_ARGS__)

/* Skips the case on any other host. */
void need_x86_64(void);
