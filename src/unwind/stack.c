#include "unwind/stack.h"

struct builder {
	struct stack *stack;
	struct locator *locator;
	const struct thread *thread;
	const struct record *record;
	size_t limit;
	enum cpu_mode mode;
	const struct space *space;
};

/*
 * Inside exec, the old mappings are reported gone while the thread's user registers still point
 * into them. The system call's own address tells which space the user frames belong to.
 */
static void enter(struct builder *builder, enum cpu_mode mode, u64 first_address)
{
	const struct thread *thread = builder->thread;

	builder->mode = mode;
	builder->space = thread_space(thread, mode);
	if (mode == MODE_USER && builder->record->mode == MODE_KERNEL && thread->before_exec &&
	    !space_find(thread->user, first_address) &&
	    space_find(thread->before_exec, first_address))
		builder->space = thread->before_exec;
}

static inline void add(struct builder *builder, u64 address)
{
	struct stack *stack = builder->stack;

	if (stack->frames.count < builder->limit)
		stack->frames.items[stack->frames.count++] = locate_caller(
			builder->locator, builder->thread, builder->space, builder->mode, address);
}

static enum cpu_mode mode_after(u64 mark)
{
	switch (mark) {
	case CONTEXT_HYPERVISOR:
		return MODE_HYPERVISOR;
	case CONTEXT_KERNEL:
		return MODE_KERNEL;
	case CONTEXT_USER:
	case CONTEXT_USER_DEFERRED:
		return MODE_USER;
	case CONTEXT_GUEST:
	case CONTEXT_GUEST_KERNEL:
		return MODE_GUEST_KERNEL;
	case CONTEXT_GUEST_USER:
		return MODE_GUEST_USER;
	default:
		return MODE_UNKNOWN;
	}
}

/* With `stop_in_user`, the chain ends after its first user frame. */
static void add_chain(struct builder *builder, const struct words *chain, bool stop_in_user)
{
	for (size_t i = 0; i < chain->count; i++) {
		u64 address = words_at(chain, i);
		enum cpu_mode mode = address < CONTEXT_LOWEST ? MODE_UNKNOWN : mode_after(address);

		/* A walk through a broken stack may read any value, that of a mark's range too. */
		if (likely(mode == MODE_UNKNOWN)) {
			add(builder, address);
			if (stop_in_user && builder->mode == MODE_USER)
				return;
		} else if (address == CONTEXT_USER_DEFERRED) {
			return;
		} else {
			enter(builder, mode, i + 1 < chain->count ? words_at(chain, i + 1) : 0);
		}
	}
}

/* The processor kept the user's calls that had not returned: the latest first. */
static void add_branch_calls(struct builder *builder, const struct words *branches)
{
	if (builder->mode != MODE_USER || !builder->stack->frames.count) {
		enter(builder, MODE_USER, words_at(branches, 1));
		add(builder, builder->record->mode == MODE_USER ? builder->record->sample.ip
								: words_at(branches, 1));
	}
	for (size_t i = 0; i < branches->count; i += 3)
		add(builder, words_at(branches, i));
}

static bool has_branch_calls(const struct record *record)
{
	return record->sample.fields & SAMPLE_BRANCH_STACK && record->sample.branches.count &&
	       record->event->attr.branch_sample_type & BRANCH_CALL_STACK;
}

struct error *stack_build(struct stack *stack, struct locator *locator, const struct thread *thread,
			  const struct record *record, size_t limit)
{
	struct builder builder = {stack, locator, thread, record, limit};
	const struct sample *sample = &record->sample;

	stack->frames.count = 0;
	if (!(sample->fields & SAMPLE_CALLCHAIN))
		return NULL;

	bool branch_calls = has_branch_calls(record);
	size_t later = branch_calls ? sample->branches.count : sample->deferred_chain.count;

	TRY_ALLOC(VECTOR_RESERVE(&stack->frames, sample->chain.count + later));
	builder.mode = record->mode;
	builder.space = thread_space(thread, record->mode);
	add_chain(&builder, &sample->chain, branch_calls);
	if (branch_calls) {
		add_branch_calls(&builder, &sample->branches);
	} else if (later) {
		enter(&builder, MODE_USER, words_at(&sample->deferred_chain, 0));
		add_chain(&builder, &sample->deferred_chain, false);
	}
	return NULL;
}

void stack_free(struct stack *stack)
{
	VECTOR_FREE(&stack->frames);
}
