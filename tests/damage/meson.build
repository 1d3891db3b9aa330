helpers += files('uses.c', '../ftrace/writer.c', '../reading/story.c')
tests += ['limits', 'scarcity', 'threads', 'variants']

preloaded += shared_module(
  'failing',
  'failing.c',
  dependencies: dependency('dl'),
  override_options: ['b_sanitize=none', 'b_lto=false'],
  build_by_default: false,
)
