#include "profile/unnamed.h"

/* Beyond these, one line sums up the rest. */
enum { BINARIES_EXPLAINED = 6 };

static struct unnamed_count *entry_of(struct unnamed_counts *counts, struct binary *binary)
{
	while (counts->by_binary.count <= binary->index)
		if (!VECTOR_PUSH(&counts->by_binary, (struct unnamed_count){0}))
			return NULL;
	counts->by_binary.items[binary->index].binary = binary;
	return &counts->by_binary.items[binary->index];
}

bool unnamed_count(struct unnamed_counts *counts, struct binary *binary)
{
	struct unnamed_count *entry = entry_of(counts, binary);

	if (entry && entry->last_stack != counts->samples) {
		entry->samples += counts->stack_samples;
		entry->last_stack = counts->samples;
	}
	return entry;
}

bool unnamed_merge(struct unnamed_counts *into, const struct unnamed_counts *from)
{
	into->samples += from->samples;
	VECTOR_EACH(&from->by_binary, count) {
		if (!count->samples)
			continue;

		struct unnamed_count *entry = entry_of(into, count->binary);

		if (!entry)
			return false;
		entry->samples += count->samples;
	}
	return true;
}

/* Binaries with one path and one reason, of several processes or recordings, share a line. */
struct finding {
	const struct name *path;
	const char *reason;
	u64 samples;
};

struct findings {
	VECTOR_MEMBERS(struct finding);
};

static int by_text(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	int order = strcmp(a->path->raw, b->path->raw);

	return order ? order : strcmp(a->reason, b->reason);
}

static int by_samples(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return a->samples != b->samples ? COMPARE(b->samples, a->samples) : by_text(a, b);
}

static bool gather(const struct unnamed_counts *counts, struct findings *findings,
		   struct arena *arena)
{
	struct text reason = {0};
	bool enough = true;

	VECTOR_EACH(&counts->by_binary, count) {
		if (!count->samples || !enough)
			continue;
		reason.length = 0;
		binary_explain_unnamed(count->binary, &reason);

		struct finding finding = {count->binary->path,
					  arena_string(arena, bytes_of(text_string(&reason))),
					  count->samples};

		enough = finding.reason && VECTOR_PUSH(findings, finding);
	}
	text_free(&reason);
	return enough;
}

static void join_alike(struct findings *findings)
{
	size_t kept = 0;

	VECTOR_SORT(findings, by_text);
	VECTOR_EACH(findings, finding) {
		if (kept && by_text(&findings->items[kept - 1], finding) == 0)
			findings->items[kept - 1].samples += finding->samples;
		else
			findings->items[kept++] = *finding;
	}
	findings->count = kept;
}

static double percent_of(const struct unnamed_counts *counts, u64 samples)
{
	return 100.0 * (double)MIN(samples, counts->samples) / (double)counts->samples;
}

void unnamed_add_notes(const struct unnamed_counts *counts, struct notes *notes)
{
	struct findings findings = {0};
	struct arena arena = {0};

	notes->lines.failed |= !gather(counts, &findings, &arena);
	join_alike(&findings);
	VECTOR_SORT(&findings, by_samples);
	for (size_t i = 0; i < findings.count; i++) {
		const struct finding *finding = &findings.items[i];

		if (i == BINARIES_EXPLAINED && i + 1 < findings.count) {
			notes_add(
				notes,
				"no names in %zu more files, each in at most %.2f%% of the samples",
				findings.count - i, percent_of(counts, finding->samples));
			break;
		}
		notes_add(notes, "no names in %s for %.2f%% of the samples (%" PRIu64 "): %s",
			  finding->path->raw, percent_of(counts, finding->samples),
			  finding->samples, finding->reason);
	}
	VECTOR_FREE(&findings);
	arena_free(&arena);
}

void unnamed_free(struct unnamed_counts *counts)
{
	VECTOR_FREE(&counts->by_binary);
}
