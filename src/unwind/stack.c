#include "unwind/stack.h"

#include "unwind/mend.h"
#include "unwind/unwinder.h"

/* The kernel's default for perf_event_max_stack. */
enum { USUAL_CHAIN_LIMIT = 127, REGISTERS_OF_32_BIT_CODE = 1 };

struct builder {
	struct stack *stack;
	struct process_view view;
	const struct record *record;
	const struct thread *returning;
	enum cpu_mode mode;
	size_t position; /* of the next address, since the mode began */
	size_t addresses;
	bool has_user_frames;
	bool at_calls; /* the addresses are not return addresses */
	bool big_endian;
	struct mending mending;
};

void stack_add_inlined(struct stack *stack, struct frame frame, u64 address)
{
	const struct function *symbol = frame.function;

	frame.address = address;
	for (; frame.source && stack->frames.count < stack->limit;
	     frame.source = frame.source->outer) {
		frame.function = frame.source->function ? frame.source->function : symbol;
		if (!VECTOR_PUSH(&stack->frames, frame))
			stack->out_of_memory = true;
	}
}

/*
 * Inside exec, the old mappings are reported gone while the thread's user registers still point
 * into them. The system call's own address tells which space the user frames belong to.
 */
static void enter(struct builder *builder, enum cpu_mode mode, u64 first_address)
{
	const struct thread *thread = builder->view.thread;

	builder->mode = mode;
	builder->position = 0;
	builder->at_calls = mode == MODE_USER && event_has_unwound_chains(builder->record->event);
	builder->mending = (struct mending){0};
	builder->view.space = thread_space(thread, mode);
	if (mode == MODE_USER && builder->record->mode == MODE_KERNEL && thread->before_exec &&
	    !space_has(thread->user, first_address) &&
	    space_has(thread->before_exec, first_address))
		builder->view.space = thread->before_exec;
}

static inline void add(struct builder *builder, u64 address)
{
	const struct process_view *view = &builder->view;

	stack_add(builder->stack, view->locator,
		  locate_in_chain(view->locator, view->thread, view->space, builder->mode, address,
				  builder->position++ > 0 && !builder->at_calls),
		  address);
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

/* simpleperf unwinds as it records, so a sample that had a stack copy has a sound chain. */
static bool needs_mending(const struct builder *builder)
{
	const struct arch *arch = builder->view.arch;

	return arch && arch->unwinding && arch->unwinding->chain_quirk != CHAIN_RIGHT &&
	       !(builder->record->sample.fields & SAMPLE_STACK_USER) && !builder->at_calls;
}

/*
 * PowerPC's kernel puts 0 for a link that it knows to be stale, as it always is at a tracepoint,
 * and the outermost user frame has 0 as its saved link.
 */
static bool is_left_out(const struct builder *builder, u64 address)
{
	const struct arch *arch = builder->view.arch;

	if (unlikely(builder->mending.stale) && builder->position == builder->mending.stale)
		return true;
	return unlikely(!address) && builder->position && arch && arch->unwinding &&
	       arch->unwinding->chain_quirk == CHAIN_HAS_BOTH;
}

/* `next` is the address that follows in the chain, or 0. */
static void add_first_user_address(struct builder *builder, u64 address, u64 next)
{
	builder->has_user_frames = true;
	add(builder, address);
	if (!needs_mending(builder))
		return;
	builder->mending =
		mend_chain(builder->stack, &builder->view, &builder->record->sample, address);
	if (builder->mending.missing_caller && builder->mending.missing_caller != next)
		add(builder, builder->mending.missing_caller);
}

static u64 word_after(const struct words *chain, size_t index)
{
	return index + 1 < chain->count ? words_at(chain, index + 1) : 0;
}

/* With `stop_in_user`, the chain ends after its first user frame. */
static void add_chain(struct builder *builder, const struct words *chain, bool stop_in_user)
{
	for (size_t i = 0; i < chain->count; i++) {
		u64 address = words_at(chain, i);
		/* A walk through a broken stack may read any value, that of a mark's range too. */
		enum cpu_mode mode = address < CONTEXT_LOWEST ? MODE_UNKNOWN : mode_after(address);

		if (unlikely(mode != MODE_UNKNOWN)) {
			if (address == CONTEXT_USER_DEFERRED)
				return;
			enter(builder, mode, word_after(chain, i));
			continue;
		}
		builder->addresses++;
		if (unlikely(!builder->position && builder->mode == MODE_USER)) {
			add_first_user_address(builder, address, word_after(chain, i));
			if (stop_in_user)
				return;
		} else if (is_left_out(builder, address)) {
			builder->position++;
		} else {
			add(builder, address);
		}
	}
}

/* The processor kept the user's calls that had not returned: the latest first. */
static void add_branch_calls(struct builder *builder, const struct words *branches)
{
	if (!builder->has_user_frames) {
		enter(builder, MODE_USER, words_at(branches, 1));
		add(builder, builder->record->mode == MODE_USER ? builder->record->sample.ip
								: words_at(branches, 1));
	}
	for (size_t i = 0; i < branches->count; i += 3) {
		builder->position = 0; /* these are the calls' own addresses */
		add(builder, words_at(branches, i));
	}
}

static bool has_branch_calls(const struct record *record)
{
	return record->sample.fields & SAMPLE_BRANCH_STACK && record->sample.branches.count &&
	       record->event->attr.branch_sample_type & BRANCH_CALL_STACK;
}

static void add_recorded_frames(struct builder *builder)
{
	const struct record *record = builder->record;
	const struct sample *sample = &record->sample;
	size_t limit = record->event->attr.sample_max_stack;
	bool branch_calls = has_branch_calls(record);

	add_chain(builder, &sample->chain, branch_calls);
	if (branch_calls) {
		add_branch_calls(builder, &sample->branches);
	} else if (sample->deferred_chain.count) {
		builder->view.thread = builder->returning;
		enter(builder, MODE_USER, words_at(&sample->deferred_chain, 0));
		add_chain(builder, &sample->deferred_chain, false);
	} else if (builder->addresses == (limit ? limit : USUAL_CHAIN_LIMIT) &&
		   !builder->at_calls) {
		builder->stack->ending = ENDS_CHAIN_LIMIT;
	}
}

/* A cut recording has lost its machine's name, but its programs tell as well. */
static const struct arch *arch_of_programs(const struct space *space)
{
	enum { TRIED_IN_EACH_LAYER = 16 };

	for (const struct space *layer = space; layer; layer = layer->older)
		for (size_t i = 0; i < MIN(layer->count, TRIED_IN_EACH_LAYER); i++) {
			struct binary *binary = layer->mappings[i]->placement.binary;
			const struct arch *arch = binary ? binary_arch(binary) : NULL;

			if (arch)
				return arch;
		}
	return NULL;
}

static enum stack_ending add_unwound_frames(struct builder *builder)
{
	const struct sample *sample = &builder->record->sample;
	const struct arch *arch = builder->view.arch;
	struct frame_state state;
	struct stack_copy copy;

	/* A kernel thread has no more to show. */
	if (!sample->user_registers.abi)
		return ENDS_WHOLE;
	if (!arch)
		arch = arch_of_programs(builder->view.thread->user);
	if (arch && arch->compat && sample->user_registers.abi == REGISTERS_OF_32_BIT_CODE)
		arch = arch->compat;
	if (!arch || !arch->unwinding ||
	    !frame_state_from_sample(&state, &copy, arch, sample, builder->big_endian))
		return arch ? ENDS_NO_TABLE : ENDS_BINARY_MISSING;
	builder->view.arch = arch;
	enter(builder, MODE_USER, state.pc);
	return unwind(builder->stack, &builder->view, &state, &copy);
}

struct error *stack_build(struct stack *stack, struct locator *locator,
			  const struct stack_request *request)
{
	const struct record *record = request->record;
	const struct thread *thread = request->thread;
	struct builder builder = {
		stack,	      {locator, thread, thread_space(thread, record->mode), request->arch},
		record,	      request->returning,
		record->mode, .big_endian = request->big_endian};
	u64 fields = record->sample.fields;

	stack->frames.count = 0;
	stack->ending = ENDS_UNTOLD;
	stack->limit = request->limit;
	if (fields & SAMPLE_CALLCHAIN)
		add_recorded_frames(&builder);
	else if (record->mode != MODE_USER)
		add(&builder, record->sample.ip);

	/* simpleperf puts the sampled address into the chain even if it leaves us the rest. */
	if (fields & SAMPLE_STACK_USER && fields & SAMPLE_REGS_USER &&
	    (!builder.has_user_frames ||
	     (builder.position == 1 && record->sample.user_stack.size))) {
		while (builder.has_user_frames && stack->frames.count &&
		       VECTOR_LAST(&stack->frames).function->binary->mode == MODE_USER)
			stack->frames.count--;
		stack->ending = add_unwound_frames(&builder);
	}
	if (stack->frames.count == stack->limit)
		stack->ending = ENDS_UNTOLD;
	TRY_ALLOC(!stack->out_of_memory);
	return NULL;
}

void stack_free(struct stack *stack)
{
	VECTOR_FREE(&stack->frames);
	if (stack->sites)
		sites_free(stack->sites);
	free(stack->sites);
}
