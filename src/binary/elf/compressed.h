/* ELF files that are compressed as a whole: kernel modules, and MiniDebugInfo. */
#pragma once

#include "binary/elf/elf_file.h"

/* Both give NULL with errno ENOEXEC, ENOMEM or, past the limit on inflation, EFBIG. */
struct elf_file *elf_file_inflate(struct bytes packed);
struct elf_file *elf_file_open_or_inflate(int fd);
