helpers += files('uses.c', '../ftrace/writer.c', '../reading/story.c')
helpers += files('../jit/made_dump.c', '../lines/subject.c', '../names/probe.c', '../names/tiny_elf.c')
tests += ['limits', 'threads', 'variants']

# Under an emulator, it would be the emulator that runs short.
if not meson.is_cross_build()
  tests += 'scarcity'
  preloaded += shared_module(
    'failing',
    'failing.c',
    dependencies: dependency('dl'),
    override_options: ['b_sanitize=none', 'b_lto=false'],
    build_by_default: false,
  )
endif
