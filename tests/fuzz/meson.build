fuzz_targets = files(
  'target.c',
  'targets/elf.c',
  'targets/events.c',
  'targets/formats.c',
  'targets/jit.c',
  'targets/kallsyms.c',
  'targets/packed.c',
  'targets/recordings.c',
  'views.c',
)

tests += ['replay']
helpers += fuzz_targets + files(
  '../event/machine.c',
  '../ftrace/writer.c',
  '../jit/made_dump.c',
  '../lines/subject.c',
  '../names/probe.c',
  '../names/tiny_elf.c',
  '../reading/story.c',
  '../tracepoint/event.c',
  'seeds/elf.c',
  'seeds/events.c',
  'seeds/formats.c',
  'seeds/perf_data.c',
  'seeds/scene.c',
  'seeds/trace_dat.c',
)

# Every build knows it, for clang-tidy's sake, but only that of `make fuzz` can link it.
executable(
  'fuzzer',
  ['engine.c', 'fences.c', fuzz_targets],
  include_directories: support_includes,
  dependencies: libanyperf,
  link_args: [
    '-fsanitize=fuzzer',
    '-Wl,--wrap=mmap64,--wrap=munmap,--wrap=file_open_regular',
    '-Wl,--wrap=arena_alloc,--wrap=arena_array,--wrap=arena_copy,--wrap=arena_string',
  ],
  build_by_default: false,
)
