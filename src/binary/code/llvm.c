#include "binary/code/llvm.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/library.h"

#define PACKAGE "libllvm19"

enum { OLDEST_VERSION = 14, FIRST_DOTTED_SONAME = 18, NEWEST_TRIED = 40 };
enum { OPTION_HEXADECIMAL = 2, OPTION_OTHER_SYNTAX = 4 };

/* From llvm-c/Disassembler.h and llvm-c/Support.h, whose interfaces are stable. */
/* NOLINTBEGIN(readability-identifier-naming) */
struct llvm_printer *LLVMCreateDisasmCPUFeatures(const char *triple, const char *cpu,
						 const char *features, void *context, int tag_type,
						 void *get_operand, void *look_up_symbol);
int LLVMSetDisasmOptions(struct llvm_printer *printer, u64 options);
size_t LLVMDisasmInstruction(struct llvm_printer *printer, const u8 *bytes, u64 size, u64 address,
			     char *text, size_t text_size);
void LLVMDisasmDispose(struct llvm_printer *printer);
void LLVMParseCommandLineOptions(int count, const char *const *words, const char *overview);
/* NOLINTEND(readability-identifier-naming) */

#define FUNCTIONS(F)                   \
	F(LLVMCreateDisasmCPUFeatures) \
	F(LLVMSetDisasmOptions)        \
	F(LLVMDisasmInstruction) F(LLVMDisasmDispose) F(LLVMParseCommandLineOptions)

struct llvm {
	struct {
		FUNCTIONS(LIBRARY_POINTER)
	} call;
	unsigned version;
	char soname[32];
	const struct listing_rules *prepared;
};

/* Options belong to the process, and LLVM 14 complains of one that is given twice. */
static void set_options(const struct llvm *llvm)
{
	static const char *const words[] = {"anyperf", "-ppc-asm-full-reg-names"};
	static atomic_flag done = ATOMIC_FLAG_INIT;

	if (!atomic_flag_test_and_set(&done))
		llvm->call.LLVMParseCommandLineOptions(COUNT_OF(words), words, "");
}

struct error *llvm_load(struct llvm **result)
{
	struct llvm *llvm = calloc(1, sizeof(*llvm));
	struct error *error = NULL;

	TRY_ALLOC(llvm);
	for (llvm->version = NEWEST_TRIED; !error && llvm->version >= OLDEST_VERSION;
	     llvm->version--) {
		snprintf(llvm->soname, sizeof(llvm->soname),
			 llvm->version >= FIRST_DOTTED_SONAME ? "libLLVM.so.%u.1"
							      : "libLLVM-%u.so.1",
			 llvm->version);

		error = library_load(llvm->soname, PACKAGE, LIBRARY_NAMES(FUNCTIONS), &llvm->call);
		if (!error) {
			set_options(llvm);
			*result = llvm;
			return NULL;
		}
		error = error_forgive(error);
	}
	free(llvm);
	return error ? error
		     : error_new(
			       ERROR_FAILED,
			       "disassembling needs LLVM %d or later; install the package " PACKAGE,
			       OLDEST_VERSION);
}

void llvm_free(struct llvm *llvm)
{
	free(llvm);
}

static struct error *prepare_target(struct llvm *llvm, const struct listing_rules *rules)
{
	static const char *const parts[] = {"TargetInfo", "TargetMC", "Disassembler"};

	if (llvm->prepared == rules)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		void (*initialize)(void);
		char name[64];

		snprintf(name, sizeof(name), "LLVMInitialize%s%s", rules->llvm_target, parts[i]);
		TRY(library_load(llvm->soname, PACKAGE, (const char *const[]){name, NULL},
				 (void *)&initialize));
		initialize();
	}
	llvm->prepared = rules;
	return NULL;
}

/* Returns the CPU. */
static const char *choose_processor(const struct llvm *llvm, struct llvm_dialect dialect,
				    struct text *features)
{
	const char *cpu = "";

	for (const struct llvm_processor *next = dialect.rules->processors; next->since; next++) {
		if (next->since > llvm->version ||
		    (dialect.elf_flags & next->flags_mask) != next->flags)
			continue;
		if (next->cpu)
			cpu = next->cpu;
		if (next->features)
			text_printf(features, "%s%s", features->length ? "," : "", next->features);
	}
	return cpu;
}

struct error *llvm_printer_open(struct llvm *llvm, struct llvm_dialect dialect,
				struct llvm_printer **result)
{
	struct text features = {0};

	TRY(prepare_target(llvm, dialect.rules));

	const char *cpu = choose_processor(llvm, dialect, &features);

	if (features.failed) {
		text_free(&features);
		return error_no_memory();
	}
	*result = llvm->call.LLVMCreateDisasmCPUFeatures(
		dialect.triple, cpu, text_string(&features), NULL, 0, NULL, NULL);
	text_free(&features);
	if (!*result)
		return error_new(ERROR_FAILED, "%s cannot disassemble %s", llvm->soname,
				 dialect.triple);
	/* A change of syntax forgets the other options. */
	if (dialect.intel_syntax && dialect.rules->has_intel_syntax)
		llvm->call.LLVMSetDisasmOptions(*result, OPTION_OTHER_SYNTAX);
	llvm->call.LLVMSetDisasmOptions(*result, OPTION_HEXADECIMAL);
	return NULL;
}

void llvm_printer_close(const struct llvm *llvm, struct llvm_printer *printer)
{
	if (printer)
		llvm->call.LLVMDisasmDispose(printer);
}

size_t llvm_print(const struct llvm *llvm, struct llvm_printer *printer, struct bytes code,
		  u64 address, struct text *text)
{
	char line[256], *rest = line;
	size_t size = llvm->call.LLVMDisasmInstruction(printer, code.data, code.size, address, line,
						       sizeof(line));

	for (const char *word; size && (word = strsep(&rest, " \t\n"));) {
		/* MIPS wraps rdhwr in directives, and some instructions come with a comment. */
		if (strcmp(word, ".set") == 0 || strcmp(word, "#") == 0) {
			strsep(&rest, "\n");
		} else if (*word) {
			if (text->length)
				text_char(text, ' ');
			text_put(text, word);
		}
	}
	return size;
}
