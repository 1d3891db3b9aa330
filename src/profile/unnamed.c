#include "profile/unnamed.h"

#include "binary/search/findings.h"

/* Beyond these, one line sums up the rest. */
enum { BINARIES_EXPLAINED = 6 };

/* Binaries with one path and one reason, of several processes or recordings, share a line. */
struct cause {
	const struct name *path;
	const char *reason;
	u64 samples;
};

struct causes {
	VECTOR_MEMBERS(struct cause);
};

static int by_text(const void *left, const void *right)
{
	const struct cause *a = left, *b = right;
	int order = strcmp(a->path->raw, b->path->raw);

	return order ? order : strcmp(a->reason, b->reason);
}

static int by_samples(const void *left, const void *right)
{
	const struct cause *a = left, *b = right;

	return a->samples != b->samples ? COMPARE(b->samples, a->samples) : by_text(a, b);
}

static bool gather(const struct binary_counts *counts, struct causes *causes, struct arena *arena)
{
	struct text reason = {0};
	bool enough = true;

	VECTOR_EACH(&counts->by_binary, count) {
		if (!count->samples || !enough)
			continue;
		reason.length = 0;
		binary_explain_unnamed(count->binary, &reason);

		struct cause cause = {count->binary->path,
				      arena_string(arena, bytes_of(text_string(&reason))),
				      count->samples};

		enough = !reason.failed && cause.reason && VECTOR_PUSH(causes, cause);
	}
	text_free(&reason);
	return enough;
}

static void join_alike(struct causes *causes)
{
	size_t kept = 0;

	VECTOR_SORT(causes, by_text);
	VECTOR_EACH(causes, cause) {
		if (kept && by_text(&causes->items[kept - 1], cause) == 0)
			causes->items[kept - 1].samples += cause->samples;
		else
			causes->items[kept++] = *cause;
	}
	causes->count = kept;
}

static double percent_of(const struct binary_counts *counts, u64 samples)
{
	return 100.0 * (double)MIN(samples, counts->samples) / (double)counts->samples;
}

void unnamed_add_notes(const struct binary_counts *counts, struct notes *notes)
{
	struct causes causes = {0};
	struct arena arena = {0};

	notes->lines.failed |= !gather(counts, &causes, &arena);
	join_alike(&causes);
	VECTOR_SORT(&causes, by_samples);
	for (size_t i = 0; i < causes.count; i++) {
		const struct cause *cause = &causes.items[i];

		if (i == BINARIES_EXPLAINED && i + 1 < causes.count) {
			notes_add(
				notes,
				"no names in %zu more files, each in at most %.2f%% of the samples",
				causes.count - i, percent_of(counts, cause->samples));
			break;
		}
		notes_add(notes, "no names in %s for %.2f%% of the samples (%" PRIu64 "): %s",
			  cause->path->raw, percent_of(counts, cause->samples), cause->samples,
			  cause->reason);
	}
	VECTOR_FREE(&causes);
	arena_free(&arena);
}

struct error *unnamed_require_files(const struct binary_counts *counts)
{
	const struct binary_count *most = NULL;
	size_t lacking = 0;

	VECTOR_EACH(&counts->by_binary, count) {
		enum standing standing = count->samples ? binary_standing(count->binary) : VERIFIED;

		if (standing != MISSING && standing != MISMATCHED)
			continue;
		lacking++;
		most = most && most->samples >= count->samples ? most : count;
	}
	if (!most)
		return NULL;
	return error_new(
		ERROR_FAILED,
		"--strict: samples stay unnamed for want of %s%s; 'anyperf doctor' tells more",
		most->binary->path->raw, lacking > 1 ? " and other files" : "");
}
