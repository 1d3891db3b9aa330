/* What the parts of the rewriter share. */
#pragma once

#include "format/perf/recoder.h"
#include "format/perf/rewrite.h"

/* rewrite.c: the SAMPLE_ bits of the event in the new file. */
u64 rewritten_fields(const struct rewriting *rewriting, const struct attr *attr);

/* rewrite_record.c */
bool record_stays_the_same(const struct rewriting *rewriting, const struct record *record);

/* rewrite_sample.c */
bool sample_stays_the_same(const struct rewriting *rewriting, const struct record *record);
void rewrite_sample(const struct rewriting *rewriting, struct recoder *recoder,
		    const struct record *record, const struct words *chain);

/* rewrite_features.c: appends the section's new content, or gives false if it is left out. */
bool rewrite_feature(const struct rewriting *rewriting, unsigned feature, struct text *out);

static inline bool counts_per_thread(const struct attr *attr)
{
	return attr->sample_type & SAMPLE_READ && attr_has(attr, ATTR_INHERIT);
}

static inline struct bytes whole_record(const struct record *record)
{
	return (struct bytes){record->body.data - PERF_HEADER_SIZE,
			      record->body.size + PERF_HEADER_SIZE};
}
