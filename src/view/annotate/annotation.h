/*
 * A function's instructions with their samples and their source: what `annotate` prints, for any
 * view to show. Build the profile with `by_address`, make one annotator for it, and then annotate
 * any number of its functions. One thread at a time may use an annotator.
 */
#pragma once

#include "binary/code/references.h"
#include "binary/source.h"
#include "binary/source_text.h"
#include "profile/profile.h"

struct annotator_options {
	bool intel_syntax;
	bool without_source_text; /* no source file is read; lines are still known */
	bool without_lines;	  /* not even debug data is read */
	struct source_map source_map;
};

/* An event that has samples. Those that add up in `report` share a column. */
struct event_column {
	const struct name *name;
	struct weight all;
};

/* A named function that was hit. It stands for the same code in all recordings. */
struct sampled_function {
	const struct function *function;
	u64 offset;		       /* of its start, in its binary */
	double share;		       /* the largest of its shares of an event, from 0 to 100 */
	struct weight *weights;	       /* for each column */
	struct sampled_function *twin; /* private: the same code under another `function` */
};

struct source_file {
	const struct name *path; /* as the debug data has it */
	enum source_state state;
	struct text content;
	VECTOR(u32) line_starts;
};

struct annotator {
	VECTOR(struct event_column) columns;
	VECTOR(struct sampled_function *) functions; /* the hottest first */
	bool has_branches;			     /* some event records branch stacks */

	/* Private. */
	struct annotator_options options;
	const struct session *session;
	const struct profile *profile;
	struct disassembler *disassembler;
	struct table column_by_event, by_function, files;
	struct arena arena;
};

/* The session and the profile must outlive it, and it must outlive its annotations. */
MUST_CHECK struct error *annotator_create(const struct session *session,
					  const struct profile *profile,
					  const struct annotator_options *options,
					  struct annotator **result);
void annotator_destroy(struct annotator *annotator);
/* Annotating does this too. It fails if LLVM is missing. */
MUST_CHECK struct error *annotator_load_disassembler(struct annotator *annotator);
/* For a function in a tally's stack. NULL if no sample fell in the function itself. */
const struct sampled_function *annotator_find(const struct annotator *annotator,
					      const struct function *function);
/* The index of the event's column; the count of columns if it has none. */
size_t annotator_column(const struct annotator *annotator, const struct event *event);

struct source_line {
	const struct source_file *file;
	u32 number;
	struct bytes text;	/* not escaped; empty if the file is missing */
	struct weight *weights; /* for each column: of the instructions that it is innermost for */
	double heat;		/* see annotation_heat() */
};

/* One level of an instruction's source. Equal ones are the same pointer. */
struct origin {
	const struct origin *outer; /* where `inlined` was called; NULL in the function itself */
	const struct name *inlined; /* likewise NULL */
	struct source_line *line;   /* NULL if unknown */
	u32 depth;		    /* the number of outer levels */
};

enum { ARROW_LANES = 6 };

/* The lanes of the arrows beside one instruction, as masks. Lane 0 is nearest to the text. */
struct lanes {
	u8 up, down; /* the line goes on that way */
	u8 turning;  /* it leaves or reaches this instruction */
};

struct annotated_instruction {
	u64 address;
	u32 size;
	enum instruction_class class;
	const char *text;			  /* not escaped; without a direct target */
	bool is_direct;				  /* so `reference` is its last operand */
	struct reference reference;		  /* has no name if it lies in this function */
	const struct annotated_instruction *jump; /* where it leads in this function, or NULL */
	bool is_jumped_to;
	struct lanes lanes;
	const struct origin *origin; /* the innermost; NULL if unknown */
	struct weight *weights;	     /* for each column */
	u64 taken, mispredicted;     /* in the branch stacks */
};

struct annotation {
	const struct annotator *annotator;
	const struct sampled_function *sampled;
	const struct arch *arch;
	VECTOR(struct annotated_instruction) instructions; /* at least one */
	VECTOR(struct source_line *) hot_lines;		   /* with samples, the hottest first */
	VECTOR(const struct source_file *) files;
	u64 stray_samples; /* in the padding past its end */
	unsigned lane_count;
	struct arena arena;
};

/* Fails, and says what to do, if the function's code or LLVM is missing. */
MUST_CHECK struct error *annotation_create(struct annotator *annotator,
					   const struct sampled_function *sampled,
					   struct annotation **result);
void annotation_destroy(struct annotation *annotation);

/* The largest share that `weights` have of the function's, in any column; from 0 to 100. */
double annotation_heat(const struct annotation *annotation, const struct weight *weights);
/* Appends an instruction's operand or remark, escaped: "11a4", "memcpy@plt", "main+0x8". */
void print_reference(struct text *text, const struct reference *reference);
