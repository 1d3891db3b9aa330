sources += files(
  'arch.c',
  'arm.c',
  'arm64.c',
  'guess.c',
  'instruction.c',
  'landmarks.c',
  'mips.c',
  'powerpc.c',
  'riscv64.c',
  's390x.c',
  'walk.c',
  'x86.c',
)
