tests += ['printing', 'fields', 'filters', 'kernels']
helpers += files('event.c', 'kernel.c')

# libtraceevent is a second opinion; anyperf itself does not use it.
traceevent = dependency('libtraceevent', version: '>= 1.7', required: false)
if traceevent.found()
  oracle = executable(
    'tracepoint-oracle',
    ['oracle.c', helpers],
    dependencies: [test_support, traceevent.as_system()],
    build_by_default: false,
  )
  test('tracepoint-oracle', oracle, suite: 'tracepoint', timeout: 600)
endif
