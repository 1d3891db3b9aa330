sources += files('code.c', 'comparison.c', 'description.c', 'document.c', 'page.c', 'slices.c', 'stacks.c', 'timeline.c')

sources += custom_target(
  output: 'template.c',
  input: files(
    'web/page.html',
    'web/theme.css',
    'web/layout.css',
    'web/views.css',
    # Each script follows those that it imports.
    'web/dom.js',
    'web/format.js',
    'web/state.js',
    'web/profile.js',
    'web/selection.js',
    'web/boxes.js',
    'web/change.js',
    'web/totals.js',
    'web/rows.js',
    'web/filters.js',
    'web/timeline.js',
    'web/flame_paint.js',
    'web/flame.js',
    'web/functions.js',
    'web/instructions.js',
    'web/recording.js',
    'web/main.js',
  ),
  command: [find_program(meson.project_source_root() / 'scripts/embed-page.py'), '@OUTPUT@', '@INPUT@'],
)
