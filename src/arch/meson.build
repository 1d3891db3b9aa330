sources += files(
  'arch.c',
  'arm.c',
  'arm64.c',
  'mips.c',
  'powerpc.c',
  'riscv64.c',
  's390x.c',
  'x86.c',
)
