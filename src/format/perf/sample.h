/* The body of a SAMPLE record. */
#pragma once

#include "format/recording.h"

/* Reads the fields of `record->event`, which is set, into the record. */
void sample_decode(struct cursor *body, struct record *record);

/* The counters that a sample has read: one, or all of its group. */
struct counter {
	u64 id, value;
	size_t place; /* of the value among the sample's `counters` */
};

size_t sample_counter_count(const struct record *record);
struct counter sample_counter(const struct record *record, size_t index);
