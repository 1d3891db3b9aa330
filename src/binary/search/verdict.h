/* Why a source of names was not used, in words for the user. */
#pragma once

#include "base/text.h"

/* Of several refusals, the later in this list tells the user more. */
enum verdict {
	ACCEPTED,
	NOT_FOUND,
	NO_MAPPING,
	NO_FILE,
	IN_GUEST,
	OTHER_VDSO,
	NO_JIT_MAP,
	JIT_OTHER_MACHINE,
	OTHER_KERNEL,
	NO_MODULE_SYMBOLS,
	UNREADABLE,
	OTHER_MACHINE,
	NO_IDENTITY,
	OTHER_FILE,
	CHANGED,
	JIT_OTHER_TIME,
	JIT_OTHER_OWNER,
	NOT_A_JITDUMP,
	KERNEL_NOT_PLACED,
	ADDRESSES_HIDDEN,
	MODULE_MOVED,
	ONLY_DEBUG_DATA,
	OTHER_ARCHITECTURE,
	OTHER_LAYOUT,
	OTHER_BUILD_ID,
	REPLACED_WHILE_RECORDING,
	OUTSIDE_CONTAINER,
	/* Accepted, but not every address has a name. */
	STRIPPED,
	NOT_COVERED,
	JIT_NOT_IN_MAP,
	JIT_NOT_IN_DUMP,
	JITDUMP_UNTIMED,
	JITDUMP_CUT,
};

struct refusal {
	enum verdict verdict;
	const char *path; /* of the file that it is about; may be NULL */
	int error_number; /* for UNREADABLE */
};

/* For a file that could not be opened. */
enum verdict verdict_of_errno(void);

/* The end of a sentence: "/lib/libc.so.6 has another build id than the recorded one". */
void refusal_reason(const struct refusal *refusal, struct text *text);
const char *refusal_remedy(const struct refusal *refusal, bool in_kernel);
