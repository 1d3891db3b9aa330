/* The parts of a page's data. Each writes members of one open object; web/data.d.ts has them. */
#pragma once

#include "base/json.h"
#include "profile/call_tree.h"
#include "view/page/slices.h"

/* Writes an array with `value` for each `item` of a vector. */
#define JSON_COLUMN(json, key, vector, item, value)       \
	do {                                              \
		json_begin_array(json, key);              \
		VECTOR_EACH(vector, item)                 \
			json_unsigned(json, NULL, value); \
		json_end_array(json);                     \
	} while (0)

struct page_tally {
	const struct tally *tally;
	u32 node, event;
};

/* A zeroed one is empty. */
struct page_stacks {
	struct call_tree tree;
	VECTOR(struct page_tally) tallies;
};

/* The tally must outlive `stacks`. */
MUST_CHECK struct error *page_stacks_add(struct page_stacks *stacks, const struct tally *tally,
					 size_t event);
/* "binaries", "functions", "nodes" and "tallies". */
MUST_CHECK struct error *page_stacks_json(const struct page_stacks *stacks, struct json *json);
void page_stacks_free(struct page_stacks *stacks);

/* "timeline", for a profile with `timed_threads`. */
MUST_CHECK struct error *page_timeline_json(const struct profile *profile,
					    const struct slices *slices, struct json *json);

/* "recordings" and "notes". */
MUST_CHECK struct error *page_description_json(const struct session *session, struct json *json);
/* "doctor". */
MUST_CHECK struct error *page_doctor_json(const struct session *session,
					  const struct profile *profile, struct json *json);

/* "code", for a profile that is timed and by address. */
MUST_CHECK struct error *page_code_json(struct annotator *annotator, const struct profile *profile,
					struct call_tree *tree, struct json *json);
/* Whether the tally's sampled function is hot enough to have its instructions in the page. */
bool page_may_list(const struct annotator *annotator, const struct tally *tally);

typedef struct error *page_part(void *context, struct json *json);

/* Makes and packs the parts side by side, and writes the page around them. */
MUST_CHECK struct error *page_save(page_part *const writers[], size_t count, void *context,
				   unsigned jobs, const char *path);
