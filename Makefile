# Short names for the everyday commands. The build itself is in meson.build.

SHARED ?= ../shared
CONFORM_GROUPS ?= report public script tracepoints ftrace unwind inline packed annotate
# i386 runs without qemu-user, which in Debian 12 gives a 32-bit program only 4 GiB of a file.
CROSS_TARGETS ?= s390x armhf $(if $(filter x86_64,$(shell uname -m)),i386)
BENCH_FOLDER ?= build-bench
FUZZ_SECONDS ?= 600
DEMO = tests/fixtures/ppc64
CORPUS = $(if $(wildcard $(SHARED)/corpus),build-corpus)
CONFORM = scripts/conform $(SHARED)/corpus/conform $(1) build-corpus $(CONFORM_GROUPS)

C_FILES = $(shell find examples include src tests -name '*.[ch]' | sort)
PYTHON_FILES = $(wildcard scripts/*.py tests/page/*.py)
SHELL_FILES = .ci/run $(filter-out $(PYTHON_FILES),$(wildcard scripts/* tests/fixtures/*.sh))

# Each build has a folder of its own.
OPTIONS_build =
OPTIONS_build-strict = -Dtests=enabled -Db_lto=false -Dwerror=true
OPTIONS_build-sanitize = -Dtests=enabled -Db_lto=false -Ddebug=true -Doptimization=1 \
	-Db_sanitize=address,undefined -Dc_args=-fno-sanitize-recover=all
OPTIONS_build-fuzz = $(OPTIONS_build-sanitize) -Db_lundef=false \
	-Dc_args='-fno-sanitize-recover=all -fsanitize=fuzzer-no-link'
OPTIONS_build-races = -Dtests=enabled -Db_lto=false -Ddebug=true -Doptimization=1 -Db_sanitize=thread

# The recorder alone needs only a compiler and libc, and so does without meson.
# ZSTD=1 and PFM=1 add those libraries.
RECORDER_CC = $(if $(CROSS_COMPILE),$(CROSS_COMPILE)gcc,$(CC))
RECORDER_LEFT_OUT = src/base/library.c src/base/pipeline.c src/base/pool.c \
	src/record/compressor$(if $(ZSTD),_absent).c src/event/pfm_loaded.c \
	$(if $(PFM),src/event/pfm_absent.c,src/event/pfm.c src/event/pfm_linked.c)
RECORDER_SOURCES = $(filter-out $(RECORDER_LEFT_OUT), \
		$(wildcard $(patsubst %,src/%/*.c,base arch event record))) \
	$(patsubst %,src/format/%.c,build_id jitdump symbol_lines perf/writer \
		packed/checksum_plain packed/manifest packed/packer packed/zip_write) \
	$(patsubst %,src/cli/%.c,commands/record common console options pager record_main run \
		signals usage)
RECORDER ?= anyperf-record
VERSION = $(shell sed -n "s/^  version: '\(.*\)',/\1/p" meson.build)

.PHONY: anyperf-record all demo test-tools test sanitize races fuzz damage lint format conform cross \
	bench install deb clean
.NOTPARALLEL:

all: build/build.ninja
	@ninja -C build anyperf

anyperf-record:
	$(RECORDER_CC) -std=gnu11 -O2 -ffunction-sections -fdata-sections -Iinclude -Isrc \
		-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -DANYPERF_VERSION='"$(VERSION)"' \
		$(CFLAGS) -static -s -Wl,--gc-sections $(LDFLAGS) -o $(RECORDER) $(RECORDER_SOURCES) \
		$(if $(ZSTD),-lzstd) $(if $(PFM),-lpfm)

%/build.ninja:
	meson setup $* $(OPTIONS_$*) || { echo "scripts/install-packages installs what is missing"; false; }

packages-%:
	@scripts/install-packages $*

demo: packages-build all
	build/anyperf report --stdio --symfs $(DEMO)/sysroot --kallsyms $(DEMO)/kallsyms \
		--percent-limit 0.5 -i $(DEMO)/flat.data

# The build may have been set up before cmocka was there.
test-tools: packages-test build/build.ninja
	@test -d build/tests || meson configure build -Dtests=enabled

test: test-tools
	@scripts/run-tests build

sanitize: packages-test build-sanitize/build.ninja
	@scripts/run-tests build-sanitize

build-fuzz/build.ninja: export CC = clang

fuzz: packages-fuzz build-fuzz/build.ninja
	ninja -C build-fuzz tests/fuzz/fuzzer tests/fuzz-replay
	@scripts/fuzz build-fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# ThreadSanitizer cannot cope with the address randomization of newer kernels. Some containers
# forbid turning that off.
races: packages-test build-races/build.ninja
	@$(shell setarch -R echo setarch -R 2>/dev/null) \
		scripts/run-tests build-races damage-threads library-calls

damage: test-tools
	ninja -C build anyperf tests/damage-variants tests/damage-scarcity tests/damage/libfailing.so
	MUTATION_ROUNDS=10000 build/tests/damage-variants real_recordings
	MUTATION_ROUNDS=10000 build/tests/damage-scarcity 'allocations_*'

lint: packages-lint build-strict/build.ninja
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck $(SHELL_FILES)
	@flake8 --max-line-length 100 $(PYTHON_FILES)
	@mypy --strict --cache-dir /dev/null $(PYTHON_FILES)
	@tsc --project src/view/page/web
	@NODE_PATH=/usr/share/nodejs eslint --format unix src/view/page/web
	ninja -C build-strict all meson-test-prereq
	@scripts/tidy build-strict $(filter-out tests/fixtures/%,$(filter %.c,$(C_FILES)))

format: packages-lint
	@clang-format -i $(C_FILES)

build-corpus/.whole:
	$(SHARED)/corpus/unpack build-corpus
	touch $@

conform: packages-conform all build-sanitize/build.ninja build-corpus/.whole
	$(call CONFORM,build/anyperf)
	scripts/check-convert build/anyperf build-corpus perf
	TRACE_FILES='$(CURDIR)/build-corpus/*/trace-graph.dat' \
		scripts/run-tests build-sanitize tracepoint-kernels tracepoint-oracle
	CODE_FILES='$(CURDIR)/build-corpus/*/sysroot/usr/lib/{,*/}libc.so.6' \
		scripts/run-tests build-sanitize disassembly-objdump

cross: $(CROSS_TARGETS:%=cross-%)

cross-%: packages-cross all $(CORPUS:%=%/.whole)
	scripts/cross-build build-cross/$* $*
	LARGE_FILES=1 scripts/run-tests build-cross/$* --timeout-multiplier 10
	$(if $(CORPUS),$(call CONFORM,build-cross/$*/emulated/anyperf),@echo "There is no corpus in $(SHARED).")
	scripts/check-same-bytes build/anyperf build-cross/$*/emulated/anyperf tests/fixtures $(CORPUS)

bench: packages-bench all
	$(SHARED)/bench/make-inputs $(BENCH_FOLDER)/inputs
	$(SHARED)/bench/newest-perf $(BENCH_FOLDER)/newest
	$(SHARED)/bench/compare build/anyperf $(BENCH_FOLDER)/inputs \
		--peer perf --peer $(abspath $(BENCH_FOLDER))/newest/perf $(BENCH_ARGUMENTS)

# Under /usr/local, unless PREFIX says otherwise; DESTDIR works as usual.
install: build/build.ninja
	meson configure build --prefix $(or $(PREFIX),/usr/local)
	meson install -C build
	$(if $(DESTDIR)$(PREFIX),,-ldconfig)

deb: packages-deb
	scripts/make-deb build-deb $(VERSION)

clean:
	rm -rf anyperf-record build build-strict build-sanitize build-races build-fuzz build-corpus \
		build-cross build-deb
