/* The symbols in simpleperf's `file` and `file2` sections, written as its format describes them. */
#include <string.h>

#include "names/probe.h"

enum { FILE_SECTION = 128, FILE2_SECTION = 132, ELF_FILE = 2, CODE = 0x5000 };

static void check_entry(unsigned section, const struct blob *entry)
{
	struct fake *fake = PROBE();

	blob_u32(fake_feature(fake, section), (u32)entry->size);
	blob_append(fake_feature(fake, section), entry);
	MAP_PROGRAM(fake, .path = "/system/lib/libapp.so");
	sample_user(fake, LIST(MAPPED_TEXT + 0x24, MAPPED_TEXT + 0x30));
	assert_names(SCRIPT(), "app::draw+0x4 [unknown]");
}

static struct blob plain_entry(u64 code_address)
{
	struct blob entry = {0};

	blob_string(&entry, "/system/lib/libapp.so");
	blob_u32(&entry, ELF_FILE);
	blob_u64(&entry, code_address);
	blob_u32(&entry, 1);
	blob_u64(&entry, CODE + 0x20);
	blob_u32(&entry, 0x10);
	blob_string(&entry, "_ZN3app4drawEv");
	return entry;
}

TEST(the_first_version_has_code_at_the_start_of_its_mapping)
{
	struct blob entry = plain_entry(CODE);

	check_entry(FILE_SECTION, &entry);
}

TEST(later_versions_give_the_codes_file_offset)
{
	struct blob entry = plain_entry(CODE + 8);

	blob_u64(&entry, TINY_TEXT_OFFSET + 8);
	check_entry(FILE_SECTION, &entry);
}

TEST(file2_is_protobuf)
{
	static const char message[] = "\x0a\x15/system/lib/libapp.so"
				      "\x10\x02"	 /* type */
				      "\x18\x88\xa0\x01" /* CODE + 8 */
				      "\x22\x16\x08\xa0\xa0\x01\x10\x10\x1a\x0e_ZN3app4drawEv"
				      "\x32\x03\x08\x88\x20"; /* at offset 0x1008 */
	struct blob entry = {0};

	blob_bytes(&entry, message, strlen(message));
	check_entry(FILE2_SECTION, &entry);
}
