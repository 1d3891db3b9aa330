/* `--time-offset FILE=SECONDS`: moves the clocks of recordings, so that they can be merged. */
#pragma once

#include "profile/session.h"

/* Sets the offset of the sources that the session's options name. Bad text gives ERROR_USAGE. */
MUST_CHECK struct error *time_offsets_apply(struct session *session);
