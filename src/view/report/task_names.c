#include "view/report/task_names.h"

struct candidate {
	u64 task;
	const struct name *name;
	bool of_main_thread;
	u64 samples;
};

static u64 task_of(const struct tally *tally, enum task_kind kind)
{
	return (u64)tally->source->index << 33 | (u64)kind << 32 |
	       (u32)(kind == TASK_PROCESS ? tally->pid : tally->tid);
}

static bool is_same_candidate(const void *item, const void *key)
{
	const struct candidate *a = item, *b = key;

	return a->task == b->task && a->name == b->name;
}

static struct error *vote(struct task_names *names, const struct tally *tally, enum task_kind kind)
{
	struct candidate key = {task_of(tally, kind), tally->comm};
	u64 hash = hash_pointer(hash_number(key.task), key.name);
	struct candidate *candidate = table_find(&names->candidates, hash, is_same_candidate, &key);

	if (!candidate) {
		TRY_ALLOC(candidate = arena_copy(&names->arena, &key, sizeof(key)));
		TRY_ALLOC(table_add(&names->candidates, hash, candidate));
	}
	candidate->of_main_thread |= tally->pid == tally->tid;
	candidate->samples += tally->weight.samples;
	return NULL;
}

static bool beats(const struct candidate *a, const struct candidate *b)
{
	if (a->of_main_thread != b->of_main_thread)
		return a->of_main_thread;
	if (a->samples != b->samples)
		return a->samples > b->samples;
	return strcmp(a->name->printable, b->name->printable) < 0;
}

struct error *task_names_choose(struct task_names *names, const struct profile *profile)
{
	struct candidate *candidate;

	VECTOR_EACH(&profile->tallies, tally) {
		TRY(vote(names, *tally, TASK_PROCESS));
		TRY(vote(names, *tally, TASK_THREAD));
	}
	TABLE_EACH(&names->candidates, candidate) {
		const struct candidate *winner = table_get(&names->winners, candidate->task);

		if (!winner || beats(candidate, winner))
			TRY_ALLOC(table_set(&names->winners, candidate->task, candidate));
	}
	return NULL;
}

void task_names_free(struct task_names *names)
{
	table_free(&names->candidates);
	table_free(&names->winners);
	arena_free(&names->arena);
}

const struct name *task_name(const struct task_names *names, const struct tally *tally,
			     enum task_kind kind)
{
	const struct candidate *winner = table_get(&names->winners, task_of(tally, kind));

	return winner->name;
}
