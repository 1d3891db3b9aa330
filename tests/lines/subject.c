#include "lines/subject.h"

#include <fcntl.h>
#include <unistd.h>

#include "support/fake.h"

static bool is_module(const struct subject *subject)
{
	return subject->file->header.e_type == ET_REL;
}

static void find_text(struct subject *subject, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	subject->file = elf_file_open(fd);
	REQUIRE(subject->file);
	close(fd);

	GElf_Shdr text = elf_section_named(subject->file, ".text").header;

	subject->text = text.sh_addr;
	subject->text_size = text.sh_size;
	subject->bias = is_module(subject) ? 0 : text.sh_offset - text.sh_addr;
}

struct subject subject_open(const char *symfs, const char *path)
{
	struct subject subject = {names_create()};
	struct fake *fake = FAKE(.word_size = 8);
	struct placement placement;

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_COMM(fake, .pid = 1, .name = "app");
	fake_save(fake, "empty.data");
	REQUIRE(!binary_store_create(&(struct search_options){symfs}, subject.names,
				     &subject.store));
	find_text(&subject, formatted("%s/%s", symfs, path));

	struct record mapping = {
		RECORD_MMAP, is_module(&subject) ? MODE_KERNEL : MODE_USER,
		.mmap = {.path = bytes_of(path), .build_id = subject.file->build_id}};

	REQUIRE(!recording_open("empty.data", &subject.recording));
	REQUIRE(!binaries_create(subject.store, subject.recording, &subject.binaries));
	REQUIRE(!binaries_place(subject.binaries, &mapping, &placement));
	subject.binary = placement.binary;
	return subject;
}

void subject_close(struct subject *subject)
{
	REQUIRE(!binary_store_check(subject->store));
	elf_file_close(subject->file);
	binary_store_destroy(subject->store);
	recording_close(subject->recording);
	names_destroy(subject->names);
}

char *frames_text(const struct source_frame *frame)
{
	char *text = test_alloc(1);

	for (; frame; frame = frame->outer) {
		REQUIRE(frame->outer ? frame->function->inlined : !frame->function);
		text = formatted("%s%s %s:%u\n", text,
				 frame->outer ? frame->function->name->raw : "-",
				 frame->file ? frame->file->raw : "-", frame->line);
	}
	return text;
}

char *subject_frames(const struct subject *subject, u64 address)
{
	return frames_text(binary_source_at(subject->binary, address + subject->bias, true));
}

char *frames_everywhere(const char *symfs, const char *path)
{
	struct subject subject = subject_open(symfs, path);
	struct text all = {0};

	for (u64 i = 0; i < subject.text_size; i++)
		text_printf(&all, "%" PRIx64 ": %s", i, subject_frames(&subject, subject.text + i));
	subject_close(&subject);

	char *copy = formatted("%s", text_string(&all));

	text_free(&all);
	return copy;
}

u64 address_of_symbol(const char *path, const char *symbol)
{
	const char *line = lines_with(OUTPUT(RUN("nm", path)), formatted(" %s\n", symbol));

	assert_lines(line, 1);
	return strtoull(line, NULL, 16);
}

void write_c_sample(void)
{
	write_text("include/sample.h",
		   "extern volatile int sink;\n"
		   "struct pair { int first, second; };\n"
		   "#define INLINE static inline __attribute__((always_inline))\n"
		   "INLINE int mix(int x) { sink = x; return x * 31 + sink; }\n"
		   "INLINE int stir(struct pair pair) {\n"
		   "	for (int i = 0; i < pair.second; i++)\n"
		   "		pair.first += __builtin_expect(sink == 7, 0) ? mix(i) / sink : i;\n"
		   "	return mix(pair.first);\n"
		   "}\n"
		   "int shared(int x);\n");
	write_text("sample.c", "#include \"include/sample.h\"\n"
			       "volatile int sink;\n"
			       "INLINE void inner(void) {\n"
			       "	__asm__ volatile(\"marker: nop; nop\");\n"
			       "}\n"
			       "INLINE void outer(int x) {\n"
			       "	sink = x;\n"
			       "	inner();\n"
			       "	sink = x + 1;\n"
			       "}\n"
			       "int main(int count, char **words) {\n"
			       "	outer(count);\n"
			       "	return stir((struct pair){shared(count), **words});\n"
			       "}\n");
	write_text("sample2.c",
		   "#include \"include/sample.h\"\n"
		   "#define TIMES8(x) x x x x x x x x\n"
		   "int unused(int x) { TIMES8(TIMES8(TIMES8(x += mix(x);))) return x; }\n"
		   "int shared(int x) {\n"
		   "	if (x > 1000) { mix(x); __builtin_trap(); }\n"
		   "	return stir((struct pair){x, sink}) + mix(x);\n"
		   "}\n");
}

void build_c_sample(const char *compiler)
{
	write_c_sample();
	assert_status(shell(formatted("%s -O2 -g sample.c sample2.c -o sample", compiler)), 0);
}

void build_module(const char *compiler, const char *linker)
{
	write_c_sample();
	assert_status(shell(formatted("%s -O2 -g -Dmain=probe -c sample2.c sample.c && "
				      "%s -r --build-id sample2.o sample.o -o sample.ko",
				      compiler, linker)),
		      0);
}

char *frames_at_marker(void)
{
	const char *path = scratch_path("sample.c");

	return formatted("inner %s:4\nouter %s:8\n- %s:12\n", path, path, path);
}

void write_cxx_sample(void)
{
	write_text(
		"sample.cc",
		"#include <algorithm>\n"
		"#include <vector>\n"
		"namespace shapes { struct Box { int side; int area() const { return side * side; } }; }\n"
		"int main(int count, char **words) {\n"
		"	struct Local {\n"
		"		__attribute__((noinline)) static int of(shapes::Box box) { return box.area(); }\n"
		"	};\n"
		"	std::vector<shapes::Box> boxes;\n"
		"	for (int i = 0; i < count; i++)\n"
		"		boxes.push_back({*words[i]});\n"
		"	std::sort(boxes.begin(), boxes.end(),\n"
		"		  [](auto &a, auto &b) { return a.area() < b.area(); });\n"
		"	return Local::of(boxes.at(1));\n"
		"}\n");
}

void write_rust_sample(void)
{
	write_text("sample.rs",
		   "fn main() {\n"
		   "	let mut sizes: Vec<_> = std::env::args().map(|a| a.len()).collect();\n"
		   "	sizes.sort();\n"
		   "	println!(\"{:?}\", sizes);\n"
		   "}\n");
}

void write_go_sample(void)
{
	write_text("sample.go", "package main\n"
				"import \"os\"\n"
				"func twice(x int) int { return 2 * x }\n"
				"func main() { os.Exit(twice(len(os.Args))) }\n");
}
