#include "tracepoint/c_type.h"

#include "tracepoint/lexer.h"

enum { LONG_SIZED = 0 };

/* Leading underscores are left out. */
static const struct {
	const char *names;
	struct c_type type;
} typedefs[] = {
	{"u8 uint8_t u_char bool Bool blk_status_t", {1, false}},
	{"void", {1, false}}, /* as GCC counts it */
	{"s8 int8_t", {1, true}},
	{"u16 uint16_t le16 be16 sum16 ushort umode_t", {2, false}},
	{"s16 int16_t", {2, true}},
	{"u32 uint32_t le32 be32 uint u_int gfp_t dev_t uid_t gid_t fmode_t blk_opf_t req_flags_t "
	 "isolate_mode_t slab_flags_t vm_fault_t zap_flags_t ext4_lblk_t tid_t nid_t block_t",
	 {4, false}},
	{"s32 int32_t pid_t clockid_t rwf_t enum", {4, true}},
	{"u64 uint64_t le64 be64 sector_t blkcnt_t ext4_fsblk_t gfn_t gpa_t", {8, false}},
	{"s64 int64_t loff_t ktime_t time64_t", {8, true}},
	{"size_t kernel_size_t uintptr_t ulong u_long pgoff_t vm_flags_t cpumask_t",
	 {LONG_SIZED, false}},
	{"ssize_t off_t ptrdiff_t intptr_t", {LONG_SIZED, true}},
};

static struct c_type find_typedef(struct bytes word, unsigned long_size)
{
	while (word.size && *word.data == '_')
		word = bytes_from(word, 1);
	for (size_t i = 0; i < COUNT_OF(typedefs); i++) {
		struct c_type type = typedefs[i].type;

		if (word_is_among(word, typedefs[i].names))
			return (struct c_type){type.size ? type.size : (u8)long_size,
					       type.is_signed};
	}
	return (struct c_type){0};
}

struct c_type c_type_named(struct bytes words, unsigned long_size)
{
	struct c_type type = C_INT;
	bool is_named = false, says_signed = false;
	unsigned longs = 0;

	for (struct lexer lexer = lexer_over(words); lexer.token.kind == TOKEN_WORD;) {
		struct bytes word = lexer_take(&lexer).text;

		if (word_is_among(word, "const volatile"))
			continue;
		if (word_is(word, "unsigned"))
			type.is_signed = false;
		else if (word_is(word, "signed"))
			says_signed = true;
		else if (word_is(word, "char")) /* the kernel is built with -funsigned-char */
			type = (struct c_type){1, says_signed};
		else if (word_is(word, "short"))
			type.size = 2;
		else if (word_is(word, "long"))
			type.size = longs++ ? 8 : (u8)long_size;
		else if (!word_is(word, "int"))
			return find_typedef(word, long_size);
		is_named = true;
	}
	return is_named ? type : (struct c_type){0};
}
