#include "view/diff/diff.h"

#include <float.h>
#include <math.h>

#include "view/diff/noise.h"
#include "view/share.h"

/* The chances that anything is marked in a table of runs that differ in nothing. */
#define RISK_OF_TOTAL 0.005
#define RISK_OF_FUNCTIONS 0.025

enum { WELL_SAMPLED = 50 };

/* What a function, or the total, has in all runs. Tallies come run by run. */
struct account {
	const struct tally *last; /* so that recursion counts once */
	double in_last_run;
	struct ledger {
		double sum, squares; /* of the runs' figures */
		u64 samples;
	} sides[SIDES];
};

struct books {
	struct diff *diff;
	const struct shared_event *event;
	struct account total;
	VECTOR(struct account) functions; /* by the index of their match */
	double usual_steps[SIDES];
	double variation;
};

static double figure_of(const struct books *books, size_t run, u64 period)
{
	return books->diff->options.share ? share_percent(period, books->event->all[run].period)
					  : (double)period;
}

static void credit(const struct books *books, struct account *account, const struct tally *tally)
{
	if (account->last == tally)
		return;

	struct ledger *ledger = &account->sides[side_of(&books->diff->sides, tally->source)];
	double figure = figure_of(books, tally->source->index, tally->weight.period);

	if (account->last && account->last->source != tally->source)
		account->in_last_run = 0;
	account->last = tally;
	ledger->samples += tally->weight.samples;
	ledger->sum += figure;
	ledger->squares += figure * (2 * account->in_last_run + figure);
	account->in_last_run += figure;
}

static struct error *add_tally(struct books *books, const struct tally *tally)
{
	bool children = books->diff->options.children;
	u32 end = children ? tally->depth : tally->inlined + 1;

	credit(books, &books->total, tally);
	/* What is inlined differs between builds, so it counts for the function that holds it. */
	for (u32 i = tally->inlined; i < end; i++) {
		if (tally->stack[i]->inlined)
			continue;

		const struct match *match =
			matcher_find(&books->diff->sides.matcher, tally->stack[i]);

		TRY_ALLOC(match);
		while (books->functions.count <= match->index)
			TRY_ALLOC(VECTOR_PUSH(&books->functions, (struct account){0}));
		credit(books, &books->functions.items[match->index], tally);
	}
	return NULL;
}

/* What a sample of this side weighs on average; 0 if it has none. */
static double usual_step(const struct books *books, enum side side)
{
	const struct sides *sides = &books->diff->sides;
	size_t first = side == BEFORE ? 0 : sides->runs[BEFORE];
	double sum = 0, samples = 0;

	for (size_t run = first; run < first + sides->runs[side]; run++) {
		sum += figure_of(books, run, books->event->all[run].period);
		samples += (double)books->event->all[run].samples;
	}
	return samples > 0 ? sum / samples : 0;
}

static void settle_steps(struct books *books)
{
	for (enum side side = BEFORE; side < SIDES; side++) {
		double step = usual_step(books, side);

		books->usual_steps[side] =
			step > 0 ? step : fmax(usual_step(books, !side), DBL_EPSILON);
	}
}

static struct measurement measure(const struct books *books, const struct account *account,
				  enum side side)
{
	const struct ledger *ledger = &account->sides[side];
	size_t runs = books->diff->sides.runs[side];
	double mean = ledger->sum / (double)runs;
	double step = ledger->samples ? ledger->sum / (double)ledger->samples : 0;
	double squares = fmax(0, ledger->squares - mean * ledger->sum);

	return (struct measurement){mean, runs > 1 ? squares / (double)(runs - 1) : 0,
				    fmax(step, books->usual_steps[side]), runs};
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

/* A function's few runs may agree by luck. The median function shows how steady the machine is. */
static struct error *settle_variation(struct books *books)
{
	VECTOR(double) seen = {0};

	TRY_ALLOC(VECTOR_RESERVE(&seen, books->functions.count));
	VECTOR_EACH(&books->functions, account) {
		struct measurement before = measure(books, account, BEFORE),
				   after = measure(books, account, AFTER);

		if (before.mean > WELL_SAMPLED * before.step &&
		    after.mean > WELL_SAMPLED * after.step)
			seen.items[seen.count++] = noise_variation_seen(&before, &after);
	}
	VECTOR_SORT(&seen, compare_numbers);
	books->variation = fmax(books->diff->options.run_variation / 100,
				seen.count ? seen.items[(seen.count - 1) / 2] : 0);
	VECTOR_FREE(&seen);
	return NULL;
}

static struct change judge(const struct books *books, const struct account *account, double risk)
{
	struct measurement before = measure(books, account, BEFORE),
			   after = measure(books, account, AFTER);
	struct change change = {
		.figures = {before.mean, after.mean},
		.samples = {account->sides[BEFORE].samples, account->sides[AFTER].samples},
		.noise = noise_between(&before, &after, books->variation, risk),
	};

	change.stands_out = fabs(change_size(&change)) > change.noise;
	return change;
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;
	int order = COMPARE(b->stands_out, a->stands_out);

	if (!order)
		order = COMPARE(fabs(change_size(b)), fabs(change_size(a)));
	if (!order)
		order = COMPARE(b->figures[AFTER], a->figures[AFTER]);
	return order ? order : COMPARE(a->function->index, b->function->index);
}

static double samples_of(const struct account *account)
{
	return (double)(account->sides[BEFORE].samples + account->sides[AFTER].samples);
}

/*
 * The functions divide the risk by their samples on both sides together, which say nothing about
 * a change. A thousand cold functions then do not blunt the test of a hot one.
 */
static struct error *judge_all(struct books *books, struct comparison *comparison)
{
	double all_samples = 0;

	settle_steps(books);
	TRY(settle_variation(books));
	comparison->variation = books->variation;
	comparison->total = judge(books, &books->total, RISK_OF_TOTAL);
	VECTOR_EACH(&books->functions, account)
		all_samples += samples_of(account);
	for (size_t i = 0; i < books->functions.count; i++) {
		const struct account *account = &books->functions.items[i];

		if (!account->last)
			continue;

		struct change change = judge(books, account,
					     RISK_OF_FUNCTIONS * samples_of(account) / all_samples);

		change.function = books->diff->sides.matcher.matches.items[i];
		TRY_ALLOC(VECTOR_PUSH(&comparison->functions, change));
	}
	VECTOR_SORT(&comparison->functions, compare_changes);
	return NULL;
}

static struct error *compare(struct books *books, struct comparison *comparison)
{
	if (books->diff->options.children && !books->event->has_stacks)
		return error_new(ERROR_FAILED, "--children needs stacks in every recording of '%s'",
				 books->event->name->raw);
	for (enum side side = BEFORE; side < SIDES; side++)
		VECTOR_EACH(&books->event->tallies[side], tally)
			TRY(add_tally(books, *tally));
	return judge_all(books, comparison);
}

static struct error *fill(struct diff *diff, struct session *session, struct notes *notes)
{
	const struct diff_options *options = &diff->options;
	const struct profile_options needs = {.stacks = options->stacks || options->children,
					      .max_stack = options->max_stack};

	TRY(sides_read(&diff->sides, session, options->runs_before, needs, notes));
	VECTOR_EACH(&diff->sides.events, event) {
		TRY_ALLOC(VECTOR_PUSH(&diff->comparisons, (struct comparison){*event}));

		struct books books = {diff, *event};
		struct error *error = compare(&books, &VECTOR_LAST(&diff->comparisons));

		VECTOR_FREE(&books.functions);
		TRY(error);
	}
	return NULL;
}

struct error *diff_create(struct session *session, const struct diff_options *options,
			  struct notes *notes, struct diff **result)
{
	struct diff *diff = calloc(1, sizeof(*diff));

	TRY_ALLOC(diff);
	diff->options = *options;

	struct error *error = fill(diff, session, notes);

	if (error)
		diff_destroy(diff);
	else
		*result = diff;
	return error;
}

void diff_destroy(struct diff *diff)
{
	if (!diff)
		return;
	VECTOR_EACH(&diff->comparisons, comparison)
		VECTOR_FREE(&comparison->functions);
	VECTOR_FREE(&diff->comparisons);
	sides_free(&diff->sides);
	free(diff);
}

struct error *diff_judge_paths(struct diff *diff, const struct comparison *comparison,
			       const struct call_tree *tree, const u32 *leaves, bool *stands_out)
{
	struct books books = {diff, comparison->event, .variation = comparison->variation};
	struct account *paths = calloc(tree->nodes.count + 1, sizeof(*paths));
	double all_samples = 0;

	TRY_ALLOC(paths);
	settle_steps(&books);
	for (enum side side = BEFORE; side < SIDES; side++)
		VECTOR_EACH(&books.event->tallies[side], tally)
			for (u32 at = *leaves++; at != NO_CALLER; at = tree->nodes.items[at].caller)
				credit(&books, &paths[at], *tally);
	for (size_t i = 0; i < tree->nodes.count; i++)
		all_samples += samples_of(&paths[i]);
	for (size_t i = 0; i < tree->nodes.count; i++) {
		double risk = RISK_OF_FUNCTIONS * samples_of(&paths[i]) / all_samples;

		stands_out[i] = judge(&books, &paths[i], risk).stands_out;
	}
	free(paths);
	return NULL;
}

bool comparison_grew(const struct comparison *comparison, double percent)
{
	const struct change *total = &comparison->total;
	double limit = total->figures[BEFORE] * percent / 100, proven = 0;

	VECTOR_EACH(&comparison->functions, change)
		if (change->stands_out)
			proven += change_size(change);
	return change_size(total) > limit && (total->stands_out || proven > limit);
}
