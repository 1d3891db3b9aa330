#include "view/script/hardware_text.h"

/* Bits that the level and TLB fields of a data source begin with. */
enum { NOT_AVAILABLE = 1, HIT = 2, MISS = 4, OUTCOME_BITS = 3 };

/* The kernel declares this word's fields in both orders, so their places are the same. */
static u64 source_field(u64 source, unsigned first, unsigned width)
{
	return bit_field(source, first, width, false);
}

static void print_set(struct text *text, u64 bits, const char *const *names, size_t count)
{
	const char *separator = "";

	for (size_t i = 0; i < count; i++) {
		if (bits & BIT(i)) {
			text_put(text, separator);
			text_put(text, names[i]);
			separator = " or ";
		}
	}
	if (!*separator)
		text_put(text, "N/A");
}

static void print_outcome(struct text *text, u64 bits)
{
	if (bits & (HIT | MISS))
		text_put(text, bits & HIT ? " hit" : " miss");
}

static void print_level(struct text *text, u64 source)
{
	static const char *const by_bit[] = {
		"L1",
		"LFB/MAB",
		"L2",
		"L3",
		"Local RAM",
		"Remote RAM (1 hop)",
		"Remote RAM (2 hops)",
		"Remote Cache (1 hop)",
		"Remote Cache (2 hops)",
		"I/O",
		"Uncached",
	};
	static const char *const by_number[16] = {
		NULL,	"L1",	    "L2",  "L3",  "L4",	       "L2 MHB",  "Memory-side Cache",
		"L0",	"Uncached", "CXL", "I/O", "Any cache", "LFB/MAB", "RAM",
		"PMEM",
	};
	static const char *const hops[8] = {
		NULL, "core, same node ", "node, same socket ", "socket, same board ", "board ",
	};
	const char *level = by_number[source_field(source, 33, 4)];
	const char *distance = hops[source_field(source, 43, 3)];
	u64 bits = source_field(source, 5, 14);

	if (level) {
		text_put(text, source_field(source, 37, 1) ? "Remote " : "");
		text_put(text, distance ? distance : "");
		text_put(text, level);
	} else {
		print_set(text, bits >> OUTCOME_BITS, by_bit, COUNT_OF(by_bit));
	}
	if (level || bits >> OUTCOME_BITS)
		print_outcome(text, bits);
}

void print_data_source(struct text *text, u64 source)
{
	static const char *const operations[] = {"N/A", "LOAD", "STORE", "PFETCH", "EXEC"};
	static const char *const snoops[] = {"N/A", "None", "Hit", "Miss", "HitM", "Fwd", "Peer"};
	static const char *const tlbs[] = {"L1", "L2", "Walker", "Fault"};
	static const char *const locks[] = {"No", "N/A", "Yes", "N/A"};
	static const char *const blocks[] = {" N/A", " Data", " Addr", " Data Addr"};
	u64 operation = source_field(source, 0, 5), tlb = source_field(source, 26, 7);
	u64 blocked = source_field(source, 40, 3);

	text_hex(text, source, 16);
	text_put(text, " |OP ");
	text_put(text, operations[operation ? __builtin_ctzll(operation) : 0]);
	text_put(text, "|LVL ");
	print_level(text, source);
	text_put(text, "|SNP ");
	print_set(text, source_field(source, 19, 5) | source_field(source, 38, 2) << 5, snoops,
		  COUNT_OF(snoops));
	text_put(text, "|TLB ");
	print_set(text, tlb >> OUTCOME_BITS, tlbs, COUNT_OF(tlbs));
	print_outcome(text, tlb);
	text_put(text, "|LCK ");
	text_put(text, locks[source_field(source, 24, 2)]);
	text_put(text, "|BLK ");
	text_put(text, blocks[blocked & NOT_AVAILABLE ? 0 : blocked >> 1]);
}

void print_branch_flags(struct text *text, struct branch_flags flags)
{
	if (flags.predicted)
		text_char(text, 'P');
	else
		text_char(text, flags.mispredicted ? 'M' : '-');
	text_put(text, flags.not_taken ? "N" : "");
	text_put(text, flags.in_transaction ? "/X" : "/-");
	text_put(text, flags.aborted ? "/A/" : "/-/");
	text_unsigned(text, flags.cycles, 0);
	text_char(text, '/');
	text_put(text, flags.type);
	text_char(text, '/');
	text_put(text, flags.speculation);
}

void print_register_name(struct text *text, const struct arch *arch, unsigned bit)
{
	const char *name = arch_register_name(arch, bit);

	text_put(text, name ? name : "reg");
	if (!name)
		text_unsigned(text, bit, 0);
}

void print_registers(struct text *text, const struct registers *registers, const struct arch *arch)
{
	size_t index = 0;

	if (!registers->abi)
		return;
	text_put(text, " ABI:");
	text_unsigned(text, registers->abi, 0);
	text_char(text, ' ');
	for (u64 bits = registers->mask; bits; bits &= bits - 1) {
		size_t start = text->length;

		print_register_name(text, arch, (unsigned)__builtin_ctzll(bits));
		text_align(text, start, 5);
		text_put(text, ":0x");
		text_hex(text, words_at(&registers->values, index++), 0);
		text_char(text, ' ');
	}
}

void print_page_size(struct text *text, u64 size)
{
	const char *unit = "BKMG";

	if (!size) {
		text_put(text, " N/A");
		return;
	}
	for (; size >= 1024 && unit[1]; unit++)
		size /= 1024;
	text_char(text, ' ');
	text_unsigned(text, size, 0);
	text_char(text, *unit);
}
