# What is installed beside the command.

symbols = meson.project_source_root() / 'src/api/anyperf.map'
shared = shared_library(
  'anyperf',
  link_whole: whole,
  dependencies: libraries,
  link_args: ['-Wl,--version-script=' + symbols, '-Wl,--gc-sections'],
  link_depends: symbols,
  version: meson.project_version(),
  install: true,
)

archive = custom_target(
  input: whole,
  output: 'libanyperf.a',
  command: [
    find_program('../scripts/make-archive'),
    '@OUTPUT@',
    '@INPUT@',
    find_program('objcopy'),
    find_program('ar'),
    cc.cmd_array(),
    get_option('b_lto') and cc.get_id() == 'gcc' ? ['-flto=auto', '-flinker-output=nolto-rel'] : [],
  ],
  install: true,
  install_dir: get_option('libdir'),
)

install_headers('../include/anyperf.h')
import('pkgconfig').generate(
  shared,
  description: 'Reads Linux profiles from any machine',
  libraries_private: linked_libraries,
)

if not meson.is_cross_build()
  meson.add_install_script('../scripts/install-manual', anyperf.full_path(), get_option('mandir'), get_option('datadir'))
endif
