/* Recordings for `ls` to find. */
#pragma once

#include "support/fake.h"
#include "support/run.h"

/* One event, and a thread "worker" with two samples. `command` ends with NULL. */
struct fake *recorded(struct fake_layout layout, const char *event, const char *const *command);
void save_plain(const char *path);
/* The paths that `ls -0` gives, with a blank after each. */
const char *paths_of(struct run run);

#define FOUND(...) paths_of(ANYPERF("ls", "-0", __VA_ARGS__))
