#include "format/branch_flags.h"

#include "base/cursor.h"

struct branch_flags branch_flags_of(u64 word, bool big_endian)
{
	enum { EXTENDED_TYPE = 15 };
	static const char *const types[EXTENDED_TYPE] = {
		"",	  "COND",      "UNCOND",   "IND",  "CALL", "IND_CALL", "RET",	"SYSCALL",
		"SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ",  "SERROR",   "NO_TX",
	};
	static const char *const extended_types[16] = {
		"FAULT_ALGN", "FAULT_DATA", "FAULT_INST", "ARCH_1",
		"ARCH_2",     "ARCH_3",	    "ARCH_4",	  "ARCH_5",
	};
	static const char *const speculation[] = {
		"-",
		"SPEC_WRONG_PATH",
		"NON_SPEC_CORRECT_PATH",
		"SPEC_CORRECT_PATH",
	};
	u64 type = bit_field(word, 20, 4, big_endian);
	const char *name = type == EXTENDED_TYPE
				   ? extended_types[bit_field(word, 26, 4, big_endian)]
				   : types[type];

	return (struct branch_flags){
		.mispredicted = bit_field(word, 0, 1, big_endian),
		.predicted = bit_field(word, 1, 1, big_endian),
		.in_transaction = bit_field(word, 2, 1, big_endian),
		.aborted = bit_field(word, 3, 1, big_endian),
		.cycles = (u16)bit_field(word, 4, 16, big_endian),
		.type = name ? name : "",
		.speculation = speculation[bit_field(word, 24, 2, big_endian)],
		.not_taken = bit_field(word, 33, 1, big_endian),
	};
}
