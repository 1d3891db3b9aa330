#include "machine/machine.h"

#include <pthread.h>
#include <stdio.h>

#include "base/table.h"

/* A thread's state is its name; a process's, and the kernel's, is its address space. */
struct state {
	struct moment since;
	const struct name *comm;
	const struct space *space, *before_exec;
	const struct jit_view *jit; /* may be NULL; has a time only if it is inherited */
};

struct history {
	VECTOR_MEMBERS(struct state);
};

struct machine {
	pthread_mutex_t lock;
	struct binaries *binaries;
	struct names *names;
	struct table threads, processes; /* histories, by tid and by pid */
	struct table dated_spaces;
	struct history kernel;
	struct space_maker spaces;
	struct moment now;
};

struct error *machine_create(struct binaries *binaries, struct names *names,
			     struct machine **result)
{
	struct machine *machine = calloc(1, sizeof(*machine));

	TRY_ALLOC(machine);
	pthread_mutex_init(&machine->lock, NULL);
	machine->binaries = binaries;
	machine->names = names;
	*result = machine;
	return NULL;
}

static void free_histories(struct table *histories)
{
	struct history *history;

	TABLE_EACH(histories, history)
		VECTOR_FREE(history);
	table_free(histories);
}

void machine_destroy(struct machine *machine)
{
	if (!machine)
		return;
	free_histories(&machine->threads);
	free_histories(&machine->processes);
	table_free(&machine->dated_spaces);
	VECTOR_FREE(&machine->kernel);
	space_maker_free(&machine->spaces);
	pthread_mutex_destroy(&machine->lock);
	free(machine);
}

static struct state latest(const struct table *histories, s32 id)
{
	const struct history *history = table_get(histories, (u32)id);

	return history && history->count ? VECTOR_LAST(history) : (struct state){0};
}

/* A state to edit, which holds from now on. NULL when memory runs out. */
static struct state *next_state(struct machine *machine, struct history *history)
{
	struct state state = history->count ? VECTOR_LAST(history) : (struct state){0};
	/* A change that comes later than the rounds promised cannot rewrite the past. */
	struct moment since = {MAX(machine->now.order, state.since.order), machine->now.epoch};

	if (!history->count || since.order != state.since.order ||
	    since.epoch != state.since.epoch) {
		state.since = since;
		if (!VECTOR_PUSH(history, state))
			return NULL;
	}
	return &VECTOR_LAST(history);
}

static struct state *edit(struct machine *machine, struct table *histories, s32 id)
{
	struct history *history = table_get(histories, (u32)id);

	if (!history) {
		history = ARENA_NEW(&machine->spaces.arena, struct history);
		if (!history || !table_set(histories, (u32)id, history))
			return NULL;
	}
	return next_state(machine, history);
}

static struct error *name_thread(struct machine *machine, s32 tid, const struct name *comm)
{
	struct state *thread = edit(machine, &machine->threads, tid);

	TRY_ALLOC(thread);
	thread->comm = comm;
	return NULL;
}

static const struct jit_view *keep_view(struct machine *machine, struct jit_view view)
{
	return arena_copy(&machine->spaces.arena, &view, sizeof(view));
}

/* The new process or program starts with what `parent` has. */
static struct error *replace_space(struct machine *machine, s32 pid, struct state parent,
				   const struct space *before_exec)
{
	struct state *process = edit(machine, &machine->processes, pid);

	TRY_ALLOC(process);
	process->space = parent.space;
	process->jit = parent.jit;
	if (parent.jit && !parent.jit->is_inherited) {
		process->jit = keep_view(
			machine, (struct jit_view){parent.jit->dump, machine->now.order, true});
		TRY_ALLOC(process->jit);
	}
	process->before_exec = before_exec;
	return NULL;
}

static struct error *apply_comm(struct machine *machine, const struct record *record)
{
	const struct comm_record *comm = &record->comm;
	const struct name *name = names_intern(machine->names, comm->name);

	TRY_ALLOC(name);
	if (comm->exec)
		TRY(replace_space(machine, comm->pid, (struct state){0},
				  latest(&machine->processes, comm->pid).space));
	return name_thread(machine, comm->tid, name);
}

/* Whatever had the child's number before is gone. */
static struct error *apply_fork(struct machine *machine, const struct task_record *task)
{
	if (task->pid != task->parent_pid && task->pid == task->tid && !task->preexisting)
		TRY(replace_space(machine, task->pid, latest(&machine->processes, task->parent_pid),
				  NULL));
	if (task->preexisting && latest(&machine->threads, task->tid).comm)
		return NULL;
	return name_thread(machine, task->tid, latest(&machine->threads, task->parent_tid).comm);
}

static struct error *map_range(struct machine *machine, const struct record *record, u64 start,
			       u64 length)
{
	struct mapping mapping = {start, add_saturating(start, length)};
	bool is_symbol = record->kind == RECORD_KSYMBOL;

	/* A guest's addresses mean nothing among the host's. */
	if (record->mode == MODE_GUEST_KERNEL || record->mode == MODE_GUEST_USER)
		return NULL;
	if (!is_symbol || !record->ksymbol.removed)
		TRY(binaries_place(machine->binaries, record, &mapping.placement));
	if (mapping.start == mapping.end)
		return NULL;

	struct state *owner = is_symbol || record->mode == MODE_KERNEL
				      ? next_state(machine, &machine->kernel)
				      : edit(machine, &machine->processes, record->mmap.pid);

	TRY_ALLOC(owner);
	if (!is_symbol && binary_is_jitdump(mapping.placement.binary)) {
		owner->jit = keep_view(machine, (struct jit_view){mapping.placement.binary});
		TRY_ALLOC(owner->jit);
	}
	return space_map(&machine->spaces, &owner->space, mapping);
}

static struct error *apply_change(struct machine *machine, const struct record *change)
{
	switch (change->kind) {
	case RECORD_COMM:
		return apply_comm(machine, change);
	case RECORD_FORK:
		return apply_fork(machine, &change->task);
	case RECORD_MMAP:
		return map_range(machine, change, change->mmap.start, change->mmap.length);
	case RECORD_KSYMBOL:
		return map_range(machine, change, change->ksymbol.start, change->ksymbol.length);
	case RECORD_BUILD_ID:
		return binaries_add_build_id(machine->binaries, &change->build_id);
	default:
		return NULL;
	}
}

struct error *machine_apply(struct machine *machine, const struct record *change, u64 epoch)
{
	pthread_mutex_lock(&machine->lock);
	machine->now = (struct moment){change->order, epoch};

	struct error *error = apply_change(machine, change);

	pthread_mutex_unlock(&machine->lock);
	return error;
}

/* The state at `moment`. Narrows the thread's span to the time that the state holds. */
static struct state state_at(const struct history *history, struct moment moment,
			     struct thread *thread)
{
	size_t seen = 0, unseen = history ? history->count : 0;

	while (seen < unseen) {
		size_t middle = seen + (unseen - seen) / 2;
		struct moment since = history->items[middle].since;

		if (since.order <= moment.order && since.epoch <= moment.epoch)
			seen = middle + 1;
		else
			unseen = middle;
	}
	if (history && seen < history->count && history->items[seen].since.epoch <= moment.epoch)
		thread->until = MIN(thread->until, history->items[seen].since.order - 1);
	if (!seen)
		return (struct state){0};
	thread->from = MAX(thread->from, history->items[seen - 1].since.order);
	return history->items[seen - 1];
}

static bool is_same_dated_space(const void *item, const void *key)
{
	const struct dated_space *a = item, *b = key;

	return a->layer.older == b->layer.older && a->view.dump == b->view.dump &&
	       a->view.time == b->view.time && a->view.is_inherited == b->view.is_inherited;
}

/* Gives the thread a space that knows its generated code, and narrows its span to that. */
static struct error *date_space(struct machine *machine, struct jit_view view, u64 time,
				struct thread *thread)
{
	struct jit_span span = jitdump_span(view.dump, view.is_inherited ? view.time : time);

	if (!view.is_inherited) {
		thread->from = MAX(thread->from, span.from);
		thread->until = MIN(thread->until, span.until);
	}
	view.time = span.from;

	struct dated_space key = {{.older = thread->user}, view};
	u64 hash = hash_pointer(hash_number(view.time), thread->user);

	pthread_mutex_lock(&machine->lock);

	struct dated_space *dated =
		table_find(&machine->dated_spaces, hash, is_same_dated_space, &key);

	if (!dated && (dated = arena_copy(&machine->spaces.arena, &key, sizeof(key))) &&
	    !table_add(&machine->dated_spaces, hash, dated))
		dated = NULL;
	pthread_mutex_unlock(&machine->lock);
	TRY_ALLOC(dated);
	thread->user = &dated->layer;
	return NULL;
}

struct error *machine_thread(struct machine *machine, s32 pid, s32 tid, struct moment moment,
			     struct thread *result)
{
	*result = (struct thread){.binaries = machine->binaries, .until = UINT64_MAX};
	pthread_mutex_lock(&machine->lock);

	struct state process = state_at(table_get(&machine->processes, (u32)pid), moment, result);

	result->user = process.space;
	result->before_exec = process.before_exec;
	result->kernel = state_at(&machine->kernel, moment, result).space;
	result->comm = state_at(table_get(&machine->threads, (u32)tid), moment, result).comm;
	pthread_mutex_unlock(&machine->lock);
	if (!result->comm) {
		char number[16];

		snprintf(number, sizeof(number), ":%d", tid);
		result->comm = names_intern(machine->names, bytes_of(tid ? number : "swapper"));
	}
	TRY_ALLOC(result->comm);
	return process.jit && process.space
		       ? date_space(machine, *process.jit, moment.order, result)
		       : NULL;
}
