/*
 * Compares boundaries, classes and targets with GNU objdump's, in the .text of each file that the
 * pattern $CODE_FILES names. What is expected follows from objdump's words alone.
 */
#include <elf.h>
#include <glob.h>
#include <regex.h>
#include <stdio.h>

#include "binary/elf/elf_symbols.h"
#include "object.h"
#include "support/run.h"

/* The first rule that matches a line, with single blanks and without its comment, gives the class.
 */
static const struct rule {
	u16 machine;
	enum instruction_class class;
	const char *pattern;
} rules[] = {
#define PREFIXES "^((bnd|notrack|repz|addr32|data16|rex[.A-Z]*|[cd]s) )*"
#define ARM_IF "(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"
#define ARM_IS_PC "(\\.w)? pc,"
	{EM_NONE, CLASS_DATA, "^(\\.|\\(bad\\)|$)"},
	{EM_386, CLASS_CALL, PREFIXES "l?call"},
	{EM_386, CLASS_RETURN, PREFIXES "(l|i|sys)?ret"},
	{EM_386, CLASS_JUMP, PREFIXES "l?jmp"},
	{EM_386, CLASS_BRANCH, PREFIXES "(j|loop|xbegin)"},
	{EM_AARCH64, CLASS_CALL, "^bl(r[abz]*)? "},
	{EM_AARCH64, CLASS_RETURN, "^e?ret"},
	{EM_AARCH64, CLASS_JUMP, "^b(r[abz]*)? "},
	{EM_AARCH64, CLASS_BRANCH, "^(bc?\\.|[ct]bn?z)"},
	{EM_ARM, CLASS_CALL, "^blx?" ARM_IF "? "},
	{EM_ARM, CLASS_RETURN,
	 "^(bx.* lr|mov.* pc, lr|(pop|ldm.* (sp|fp)).*pc}|ldr.* pc, \\[sp.*)$"},
	{EM_ARM, CLASS_JUMP,
	 "^((bx?|tb[bh])(\\.[nw])? |(ldr|add|sub|mov)" ARM_IS_PC "|ldm(ia|db)?[ .].*pc})"},
	{EM_ARM, CLASS_BRANCH,
	 "^((bx?|tb[bh])" ARM_IF "(\\.[nw])? |cbn?z|(ldr|add|sub|mov)" ARM_IF ARM_IS_PC ")"},
	{EM_PPC, CLASS_OTHER, "^(bcd|bperm|br[dhw] )"},
	{EM_PPC, CLASS_BRANCH, "^bnla?[+-]? "},
	{EM_PPC, CLASS_CALL, "^b[a-z]*la?[+-]?( |$)"},
	{EM_PPC, CLASS_RETURN, "^b[a-z]*lr[+-]?( |$)"},
	{EM_PPC, CLASS_JUMP, "^b(a|ctr|tar)?( |$)"},
	{EM_PPC, CLASS_BRANCH, "^b"},
	{EM_S390, CLASS_OTHER, "^(basr .*,%r0|bctg?r .*,%r0|bpp|bprp|b[a-z]*r %r0$)"},
	{EM_S390, CLASS_CALL, "^(brasl?|basr?|balr?) "},
	{EM_S390, CLASS_RETURN, "^(b[a-z]*r %r14|cl?g?[ri]b[a-z]* .*\\(%r14\\))$"},
	{EM_S390, CLASS_OTHER, "^jg?nop"},
	{EM_S390, CLASS_JUMP, "^(j|jg|br|b|bi) "},
	{EM_S390, CLASS_BRANCH, "^(j|b|cl?g?[ri][jb])"},
	{EM_RISCV, CLASS_CALL, "^jalr? ((ra|t0),|[^,]*$)"},
	{EM_RISCV, CLASS_RETURN, "^[ms]?ret"},
	{EM_RISCV, CLASS_JUMP, "^j"},
	{EM_RISCV, CLASS_BRANCH, "^b(eq|ne|lt|ge|gt|le)"},
	{EM_MIPS, CLASS_CALL, "^(jal|bal |b..zal)"},
	{EM_MIPS, CLASS_RETURN, "^jr(\\.hb)? ra"},
	{EM_MIPS, CLASS_JUMP, "^(j|b )"},
	{EM_MIPS, CLASS_BRANCH, "^b(eq|ne|lt|ge|gt|le|c[12])"},
};

struct line {
	u64 address;
	char *text;
	bool is_label;
};

enum difference { BOUNDARY, CLASS, TARGET, NOT_DECODED, DIFFERENCES };

struct comparison {
	struct disassembler *disassembler;
	struct image *image;
	struct code code;
	VECTOR(struct line) lines;
	regex_t patterns[COUNT_OF(rules)];
	/* Without mapping symbols, objdump takes Arm's data for code. */
	bool objdump_is_blind;
	size_t compared, unjudged, differing[DIFFERENCES];
};

static void read_objdump(struct comparison *self, const char *path)
{
	struct run run = shell(formatted(
		"for tool in objdump /usr/bin/*-linux-*-objdump; do $tool -dzw -j .text "
		"--no-show-raw-insn '%s' >listing && exec sed -E 's/[[:blank:]]+/ /g; s/ $//' listing; "
		"done; exit 1",
		path));
	char *rest = (char *)run.out, *end;

	if (run.status)
		test_skip("binutils-multiarch is not installed");
	for (char *text; (text = strsep(&rest, "\n"));) {
		u64 address = strtoull(text, &end, 16);

		if (end > text && (*end == ':' || strncmp(end, " <", 2) == 0))
			REQUIRE(VECTOR_PUSH(
				&self->lines,
				(struct line){address, end + strspn(end, ": "), *end != ':'}));
	}
}

static enum instruction_class expected_class(const struct comparison *self, const char *text)
{
	u16 machine = self->image->file->header.e_machine;
	char words[128];

	machine = machine == EM_X86_64 ? EM_386 : machine == EM_PPC64 ? EM_PPC : machine;
	snprintf(words, sizeof(words), "%s", text);
	words[strcspn(words, "@")] = '\0';
	if (*words && words[strlen(words) - 1] == ' ')
		words[strlen(words) - 1] = '\0';
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if ((rules[i].machine == machine || rules[i].machine == EM_NONE) &&
		    regexec(&self->patterns[i], words, 0, NULL, 0) == 0)
			return rules[i].class;
	return CLASS_OTHER;
}

/* As in "call 1234 <name>". After an x86 star, the address is that of a pointer. */
static bool expected_target(const char *text, u64 *target)
{
	const char *start = strstr(text, " <");

	if (!start || strstr(text, " *") || strchr(text, '['))
		return false;
	while (start > text && !strchr(" ,", start[-1]))
		start--;
	*target = strtoull(start, NULL, 16);
	return true;
}

static void differ(struct comparison *self, enum difference kind, const struct line *line,
		   const struct listed_instruction *item)
{
	self->differing[kind]++;
	if (getenv("CODE_VERBOSE"))
		printf("%d %llx: %s | %s: %s\n", kind, (unsigned long long)line->address,
		       line->text, class_name(item->class), item->text);
}

static void compare_line(struct comparison *self, const struct line *line,
			 const struct listed_instruction *item, bool follows_data)
{
	enum instruction_class class = expected_class(self, line->text);
	u64 target = 0;
	bool has_target = class != CLASS_OTHER && expected_target(line->text, &target);

	if (self->objdump_is_blind &&
	    (item->class == CLASS_DATA || (follows_data && item->address != line->address))) {
		self->unjudged++;
		return;
	}
	self->compared++;
	if (class == CLASS_DATA && item->class == CLASS_DATA)
		return;
	if (item->address != line->address)
		differ(self, BOUNDARY, line, item);
	else if (item->class != class)
		differ(self, item->class == CLASS_DATA ? NOT_DECODED : CLASS, line, item);
	else if (item->has_target != has_target || (has_target && item->target != target))
		differ(self, TARGET, line, item);
}

/* Returns the first line after the range. */
static const struct line *compare_range(struct comparison *self, const struct line *line, u64 start,
					u64 end)
{
	struct listing listing = list_range(
		self->disassembler,
		(struct code_range){self->image->file->arch, &self->code, start, end, self->image});
	const struct listed_instruction *item = listing.items;

	for (; line->address < end; line++) {
		if (line->is_label || line->address < start)
			continue;
		while (item->address + item->size <= line->address)
			item++;
		compare_line(self, line, item,
			     item > listing.items && item[-1].class == CLASS_DATA);
	}
	listing_free(&listing);
	return line;
}

/* Only a symbol tells objdump the mode of Arm code. Elsewhere, the code between symbols counts too.
 */
static void compare_functions(struct comparison *self, const struct elf_file *file)
{
	u64 end = self->code.address + self->code.bytes.size;
	struct symbols symbols = {0};

	REQUIRE(VECTOR_PUSH(&self->lines, (struct line){end, NULL, true}));

	const struct line *line = self->lines.items;

	if (file->arch == &arch_arm) {
		REQUIRE(elf_read_symbols(file, NULL, &symbols));
		VECTOR_EACH(&symbols, symbol)
			if (symbol->start >= self->code.address &&
			    symbol->start + symbol->size <= end)
				line = compare_range(self, line, symbol->start,
						     symbol->start + symbol->size);
		symbols_free(&symbols);
		return;
	}
	VECTOR_EACH(&self->lines, label)
		if (label->is_label && label > line)
			line = compare_range(self, line, line->address, label->address);
}

/* True if 99.9% agree. With `strip`, only objdump sees mapping symbols. */
static bool agrees(const char *path, bool strip)
{
	struct image *original = open_image(path);
	struct comparison self = {open_disassembler(false), open_image(path)};
	size_t differing = 0;

	if (strip)
		hide_mapping_symbols(self.image);
	self.code = text_section(self.image);
	self.objdump_is_blind = original->file->arch == &arch_arm &&
				!elf_section_of_type(original->file, SHT_SYMTAB).handle;
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		assert_int_equal(
			regcomp(&self.patterns[i], rules[i].pattern, REG_EXTENDED | REG_NOSUB), 0);
	read_objdump(&self, path);
	compare_functions(&self, original->file);
	for (size_t i = 0; i < DIFFERENCES; i++)
		differing += self.differing[i];
	REQUIRE(self.compared);
	printf("%s%s: %.4f%% of %zu agree; differing: %zu boundaries, %zu classes, %zu targets, %zu not "
	       "decoded; %zu not judged\n",
	       path, strip ? ", stripped" : "",
	       100 - 100.0 * (double)differing / (double)self.compared, self.compared,
	       self.differing[BOUNDARY], self.differing[CLASS], self.differing[TARGET],
	       self.differing[NOT_DECODED], self.unjudged);
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		regfree(&self.patterns[i]);
	VECTOR_FREE(&self.lines);
	close_image(self.image);
	close_image(original);
	disassembler_destroy(self.disassembler);
	return differing * 1000 <= self.compared;
}

/* Arm's pools and modes must be found without mapping symbols too. */
static bool agrees_when_stripped(const char *path)
{
	struct image *image = open_image(path);
	bool applies = image->file->arch == &arch_arm &&
		       elf_section_of_type(image->file, SHT_SYMTAB).handle;

	close_image(image);
	return !applies || agrees(path, true);
}

TEST(files_agree)
{
	const char *pattern = getenv("CODE_FILES");
	size_t failed = 0;
	glob_t found;

	assert_int_equal(glob(pattern ? pattern : fixture("*/sysroot/opt/workload/*/workload"),
			      GLOB_BRACE, NULL, &found),
			 0);

	size_t count = found.gl_pathc;
	const char **paths = (const char **)test_alloc(count * sizeof(*paths));

	for (size_t i = 0; i < count; i++)
		paths[i] = formatted("%s", found.gl_pathv[i]);
	globfree(&found);
	for (size_t i = 0; i < count; i++)
		failed += !agrees(paths[i], false) + !agrees_when_stripped(paths[i]);
	assert_int_equal(failed, 0);
}
