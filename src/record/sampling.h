/* From the recorder's options to the attributes of its events. */
#pragma once

#include "arch/arch.h"
#include "record/recorder.h"

/* `arch` is this machine's, or NULL. Every sample then begins with [IDENTIFIER,] IP, TID, TIME. */
MUST_CHECK struct error *sampling_configure(struct event_choices *choices,
					    const struct record_options *options,
					    const struct arch *arch, enum target_kind kind,
					    struct notes *notes);

/*
 * The tracker is an event that counts nothing, and reports threads and mappings. Its rings are its
 * own, so a flood of samples cannot push these records out, and with `is_prompt` each of them
 * wakes the recorder. Its records look like those of the `first` event, and pass for that event's.
 */
struct event_choice sampling_tracker(const struct attr *first, const struct record_options *options,
				     bool is_prompt);
/* The flags that the first event takes over from the tracker in the file. */
u64 tracking_flags(const struct attr *tracker);
