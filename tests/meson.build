# Each folder appends the names of its programs to `tests`: 'cursor' stands for cursor.c there.
# Code that a folder's programs share goes into `helpers`, as files(); a library that they
# preload into the command goes into `preloaded`.
subdir('support')

foreach folder : ['base', 'event', 'reading', 'script', 'names', 'jit', 'describe', 'ls', 'stat', 'report', 'annotate', 'diff', 'export', 'page', 'browser', 'cli', 'tracepoint', 'ftrace', 'arch', 'disassembly', 'lines', 'unwind', 'convert', 'pack', 'record', 'search', 'library', 'fuzz', 'damage']
  tests = []
  helpers = []
  preloaded = []
  subdir(folder)
  foreach name : tests
    program = executable(
      folder + '-' + name,
      [folder / name + '.c', helpers],
      dependencies: test_support,
      build_by_default: false,
      override_options: without_lto,
    )
    test(folder + '-' + name, program, suite: folder, depends: [anyperf, shared, archive, preloaded], timeout: 600)
  endforeach
endforeach
