/* A program whose addresses a test asks the library about, and small programs to be one. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/source.h"
#include "support/run.h"

struct subject {
	struct names *names;
	struct binary_store *store;
	struct recording *recording;
	struct binaries *binaries;
	struct binary *binary;
	struct elf_file *file;
	u64 text, text_size; /* .text, by the linker's addresses */
	u64 bias;	     /* makes an offset of such an address */
};

/* The file at `path` under the folder `symfs`, as if a recording had mapped it. */
struct subject subject_open(const char *symfs, const char *path);
void subject_close(struct subject *subject);

/* One line for each frame: "FUNCTION FILE:LINE", where "-" is the real function or no file. */
char *frames_text(const struct source_frame *frame);
char *subject_frames(const struct subject *subject, u64 address);
/* The same for each address of the .text of the file at `path` under `symfs`. */
char *frames_everywhere(const char *symfs, const char *path);
/* By nm, from the file at `path`. */
u64 address_of_symbol(const char *path, const char *symbol);

/* Write the sources of a program in C, C++, Rust or Go, whose names start with "sample". */
void write_c_sample(void);
void write_cxx_sample(void);
void write_rust_sample(void);
void write_go_sample(void);

/* Make "sample" and "sample.ko" of the C sources. The compiler's name may be followed by flags. */
void build_c_sample(const char *compiler);
void build_module(const char *compiler, const char *linker);

/* The C sample has the label `marker`, and these are its frames. */
char *frames_at_marker(void);
