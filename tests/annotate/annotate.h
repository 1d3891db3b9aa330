#pragma once

#include "support/run.h"

#define ANNOTATE(...) ANYPERF("annotate", "--symfs=root", __VA_ARGS__)
