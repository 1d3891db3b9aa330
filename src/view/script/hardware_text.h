/* What the processor said of a sample, in perf's words. */
#pragma once

#include "base/text.h"
#include "format/branch_flags.h"
#include "format/recording.h"

void print_data_source(struct text *text, u64 source);
void print_branch_flags(struct text *text, struct branch_flags flags);
/* `arch` may be NULL. */
void print_register_name(struct text *text, const struct arch *arch, unsigned bit);
void print_registers(struct text *text, const struct registers *registers, const struct arch *arch);
void print_page_size(struct text *text, u64 size);
