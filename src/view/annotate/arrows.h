/* The lines beside a listing that lead from its jumps to their targets. */
#pragma once

#include "view/annotate/annotation.h"

/* Gives lanes to the shortest jumps. Those to one target share theirs. */
MUST_CHECK struct error *arrows_lay_out(struct annotation *annotation);

/* A character for each lane and one more: beside an instruction, and in a row above it. */
void print_arrows(struct text *text, const struct annotation *annotation,
		  const struct annotated_instruction *instruction);
void print_arrows_above(struct text *text, const struct annotation *annotation,
			const struct annotated_instruction *instruction);

/* One character: up or down for a jump, right for a call, left for a return, or else a blank. */
const char *direction_of(const struct annotated_instruction *instruction);
