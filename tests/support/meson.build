support_includes = include_directories('..')
support_dependencies = [cmocka, libanyperf]
# It would compile this folder again for each of a hundred programs.
without_lto = ['b_lto=false']

test_support = declare_dependency(
  link_with: static_library(
    'support',
    files('blob.c', 'fake_file.c', 'fake_records.c', 'mutate.c', 'run.c', 'scratch.c', 'test.c'),
    c_args: [
      '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
      '-DEMULATED=@0@'.format(meson.is_cross_build().to_int()),
      '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
    ],
    include_directories: support_includes,
    dependencies: support_dependencies,
    build_by_default: false,
    override_options: without_lto,
  ),
  include_directories: support_includes,
  dependencies: support_dependencies,
)
