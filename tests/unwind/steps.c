/* Single steps that no program on an x86 host can show. */
#include "arch/landmarks.h"
#include "binary/frames/cfi.h"
#include "support/blob.h"
#include "unwind/registers.h"

enum { STACK = 0x7000, CODE = 0x1000, FP = 29, SP = 31 };

static struct frame_state step_on_arm64(const struct blob *stack, const struct unwind_rule *rule)
{
	struct stack_copy copy = {
		&arch_arm64, {stack->data, stack->size}, STACK, false, UINT64_MAX};
	struct frame_state state = {.known = BIT(FP) | BIT(SP),
				    .slots = {[FP] = STACK, [SP] = STACK}};

	REQUIRE(frame_state_step(&state, &copy, rule));
	return state;
}

TEST(a_signed_return_address_loses_its_signature)
{
	struct blob stack = {0};

	blob_u64(&stack, STACK + 64);
	blob_u64(&stack, 0x002daaaabbbb1234);
	assert_int_equal(step_on_arm64(&stack, arch_arm64.unwinding->frame_pointer_rule).pc,
			 0xaaaabbbb1234);
}

/* The vdso of arm64 has no table for its trampoline. */
TEST(a_signal_frame_is_known_by_its_code)
{
	struct blob text = {0}, stack = {0};
	struct unwind_rule rule;

	blob_u32(&text, 0xd2801168);	      /* mov x8, #139 */
	blob_u32(&text, 0xd4000001);	      /* svc 0 */
	blob_zeros(&stack, 128);	      /* siginfo */
	blob_zeros(&stack, 8 + 8 + 24 + 128); /* uc_flags, uc_link, uc_stack, uc_sigmask */
	blob_align(&stack, 16);
	blob_u64(&stack, 0);	     /* fault_address */
	for (u64 i = 0; i < 33; i++) /* x0 to x30, sp, pc */
		blob_u64(&stack, 0x9000 + i);

	const struct code code = {{text.data, text.size}, CODE};

	assert_false(signal_return_rule(&arch_arm64, &code, CODE + 4, &rule));
	REQUIRE(signal_return_rule(&arch_arm64, &code, CODE, &rule));

	struct frame_state state = step_on_arm64(&stack, &rule);

	assert_true(state.interrupted);
	assert_int_equal(state.slots[SP], 0x9000 + 31);
	assert_int_equal(state.pc, 0x9000 + 32);
}

TEST(a_saved_vector_register_is_not_powerpcs_link)
{
	/* DW_CFA_offset_extended_sf: the link at CFA + 16, then v31 at CFA - 160. */
	static const u8 common[] = {0x0c, 1, 0}, program[] = {0x11, 65, 0x7e, 0x11, 108, 20};
	const struct cfi_entry entry = {
		CODE,
		4,
		4,
		-8,
		65,
		.common_program = cursor_over((struct bytes){common, sizeof(common)}, false),
		.program = cursor_over((struct bytes){program, sizeof(program)}, false)};
	struct unwind_rule rule;

	REQUIRE(cfi_rule(&(struct cfi){.word_size = 8}, &entry, arch_ppc64.unwinding, CODE, &rule));
	assert_int_equal(rule.count, 1);
	assert_int_equal(rule.saved[0].value, 16);
}
