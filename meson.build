project(
  'anyperf',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  # Without dpkg-dev, meson would choose lib64, where Debian's loader and pkg-config do not look.
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release', 'b_lto=true', 'libdir=lib'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_TIME_BITS=64',
  '-DANYPERF_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    # Loading two members at once stalls when they were just stored one by one, as decoders do.
    '-fno-tree-slp-vectorize',
  ),
  language: 'c',
)

# The x87 would round shares otherwise than every other machine.
if host_machine.cpu_family() == 'x86'
  add_project_arguments('-msse2', '-mfpmath=sse', '-Wno-psabi', language: 'c')
endif

if get_option('b_lto') and cc.get_id() == 'gcc'
  add_project_link_arguments('-flto=auto', language: 'c')
endif

includes = include_directories('include', 'src')
linked_libraries = [
  dependency('threads'),
  dependency('dl'),
  dependency('libdeflate'),
  dependency('libelf'),
  dependency('liblzma'),
  dependency('libzstd'),
  dependency('zlib'),
  cc.find_library('m'),
]
libraries = linked_libraries + [
  # Static only, and part of both installed libraries.
  cc.find_library('iberty'),
  # For the constants of dwarf.h.
  dependency('libdw').partial_dependency(compile_args: true),
  # Loaded on use.
  dependency('libarchive').partial_dependency(compile_args: true),
  dependency('libdebuginfod').partial_dependency(compile_args: true),
  dependency('ncursesw').partial_dependency(includes: true),
  dependency('sqlite3').partial_dependency(compile_args: true),
]

# Each folder uses only those before it.
sources = []
subdir('src/base')
subdir('src/arch')
subdir('src/event')
subdir('src/tracepoint')
subdir('src/format')
subdir('src/record')
subdir('src/binary')
subdir('src/machine')
subdir('src/unwind')
subdir('src/profile')
subdir('src/files')
subdir('src/view')
subdir('src/api')

# The command and the tests see all of it. The installed libraries show only include/anyperf.h.
whole = static_library(
  'whole',
  sources,
  include_directories: includes,
  dependencies: libraries,
  gnu_symbol_visibility: 'hidden',
)
libanyperf = declare_dependency(link_with: whole, include_directories: includes, dependencies: libraries)

subdir('src/cli')
anyperf = executable('anyperf', cli_sources, dependencies: libanyperf, install: true)
subdir('packaging')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
