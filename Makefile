# Every target does its own set-up, without root, inside .toolchain/ and node_modules/.
APP ?= examples/hello-server.js
PREFIX ?= /usr/local
BASE ?= build/debian.tar
FUZZ_SECONDS ?= 600
ENV := .toolchain/env
TEST_ENV := .toolchain/test-env
PACKAGES := node_modules/.package-lock.json
STACK_PACKAGES := bench/stacks/node_modules/.package-lock.json
BROWSER_PACKAGES := tests/browser/node_modules/.installed
NEXT_SITE := bench/stacks/next-site/.next/BUILD_ID

export PATH := $(CURDIR)/$(ENV)/bin:$(CURDIR)/node_modules/.bin:$(PATH)
export CCACHE_BASEDIR := $(CURDIR)

CXX_FILES = $(shell find src tests bench -name node_modules -prune -o -name .next -prune -o \( -name '*.cc' -o -name '*.h' \) -print)

# sbin is first because the wrapper for nginx in bin fails in a path with a space.
WITH_SERVERS := PATH="$(CURDIR)/$(TEST_ENV)/sbin:$(CURDIR)/$(TEST_ENV)/bin:$$PATH"

.PHONY: build run demo package dist deb image install clean lint format declarations
.PHONY: test test-unit test-concurrency test-js test-asan test-tsan test-jitter test-node test-ecosystem test-fuzz test-browser fuzzers fuzz siege soak test-mixed
.PHONY: test-suites test-install compare compare-parsers compare-behaviour
.PHONY: bench bench-library bench-startup bench-load

build: build/build.ninja $(PACKAGES) $(ENV)/licences
	@ninja -C build $(NINJA_FLAGS) gyre launcher

run: build
	build/gyre "$(APP)"

demo: build
	@build/gyre demo/main.js

# ARCHIVE and TARBALL name other files than those in build/. Their endings pick the compression.
package: build
	build/gyre tools/package/main.js archive "$(ARCHIVE)"
	build/gyre tools/package/main.js npm "$(TARBALL)"

# What npm packs when it installs gyre from the git URL.
dist: build
	build/gyre tools/package/main.js dist dist

deb: build
	build/gyre tools/package/main.js deb

# BASE is a tar file of a root file system.
image: build $(BASE)
	build/gyre tools/package/main.js image "$(BASE)"

install: build
	build/gyre tools/package/main.js install "$(DESTDIR)$(PREFIX)"

test: test-unit test-concurrency test-js

test-unit: build
	@ninja -C build $(NINJA_FLAGS) unit-tests
	build/unit-tests --gtest_brief=1

test-concurrency: build/build.ninja
	@ninja -C build $(NINJA_FLAGS) concurrency-tests
	build/concurrency-tests --gtest_brief=1

test-js: build $(TEST_ENV)/.installed
	@ninja -C build $(NINJA_FLAGS) test-addons
	$(WITH_SERVERS) build/gyre --test 'tests/js/**/*.test.{js,mjs}'

test-asan: build-asan/build.ninja $(TEST_ENV)/.installed
	@ninja -C build-asan $(NINJA_FLAGS) gyre unit-tests test-addons
	$(WITH_SERVERS) tools/test-sanitized build-asan

test-tsan: build
	@ninja -C build $(NINJA_FLAGS) gyre-tsan test-addons
	tools/test-threads build

# ONLY picks files. tests/js/project is about the release executable, and a pause is rightly taken for a block.
test-jitter: build $(TEST_ENV)/.installed
	@ninja -C build $(NINJA_FLAGS) gyre-jitter test-addons
	$(WITH_SERVERS) build/gyre-jitter --test --test-concurrency=4 --test-timeout=300000 \
	  --test-skip-pattern='a block is charged to its request' $(or $(ONLY),'tests/js/!(project)/**/*.test.?(m)js')

# SUITE is a checkout of Node's tests: see docs/contributing.md. ONLY picks modules or files.
test-node: build
	build/gyre tests/node/run.js --suite="$(SUITE)" --only="$(ONLY)"

# ONLY picks scenarios by name, separated by spaces.
test-ecosystem: build $(TEST_ENV)/.installed
	$(WITH_SERVERS) tests/ecosystem/run build/gyre $(ONLY)

# SUITES is a folder of packages' checkouts, and PEERS holds node: see docs/contributing.md. ONLY picks packages.
test-suites: build
	build/gyre tests/suites/run.js --suites="$(SUITES)" --peers="$(PEERS)" --only="$(ONLY)"

# Needs root and the tools that docs/contributing.md lists. ONLY picks ways to install, separated by spaces.
test-install: package deb image
	@ninja -C build $(NINJA_FLAGS) test-addons
	tests/install/run "$(BASE)" $(ONLY)

fuzzers: build-fuzz/build.ninja
	@ninja -C build-fuzz $(NINJA_FLAGS)

test-fuzz: fuzzers
	tools/fuzz '-seed=1 -runs=20000'

# FUZZERS picks some by name.
fuzz: fuzzers
	tools/fuzz -max_total_time=$(FUZZ_SECONDS) $(FUZZERS)

siege: build
	build/gyre tests/hostile/siege.js

compare: compare-parsers compare-behaviour

# COMPARE takes the options that compare.js lists.
compare-behaviour: build
	tests/hostile/behaviour/fence.sh build/gyre tests/hostile/behaviour/compare.js --peers="$(PEERS)" $(COMPARE)

compare-parsers: build
	build/gyre tests/hostile/compare.js --peers="$(PEERS)"

soak: build
	build/gyre tests/soak/soak.test.js

# MIXED_SECONDS (600) is its length, and MIXED_SEED (1) picks the order of events.
test-mixed: build $(TEST_ENV)/.installed
	$(WITH_SERVERS) build/gyre tests/mixed/mixed.test.js

# Needs chromium on PATH, or CHROMIUM set to its path.
test-browser: build $(BROWSER_PACKAGES)
	build/gyre --test 'tests/browser/*.test.js'

declarations: build/build.ninja
	@ninja -C build $(NINJA_FLAGS) declare
	build/declare write . lib/native

lint: build
	clang-format --dry-run --Werror $(CXX_FILES)
	biome ci --colors=off --error-on-warnings
	tsc --noEmit
	build/gyre tools/layers/main.js lib
	tools/tidy $(filter %.cc,$(CXX_FILES))

format: $(ENV)/.installed $(PACKAGES)
	clang-format -i $(CXX_FILES)
	biome check --write

# PEERS is a folder that holds node, bun or deno. BENCH picks sections or workloads. These need two idle cores.
bench: build $(TEST_ENV)/.installed $(NEXT_SITE)
	@ninja -C build $(NINJA_FLAGS) bare-responder lockstep
	$(WITH_SERVERS) build/gyre bench/run.js --peers="$(PEERS)" $(BENCH)

bench-library: build
	build/gyre bench/library.js --peers="$(PEERS)" $(BENCH)

bench-startup: build $(STACK_PACKAGES)
	build/gyre bench/startup.js --peers="$(PEERS)" $(BENCH)

bench-load: build $(TEST_ENV)/.installed
	$(WITH_SERVERS) build/gyre bench/load.js --peers="$(PEERS)" $(BENCH)

clean:
	rm -rf build build-asan build-fuzz dist

build/debian.tar: tools/package/make-base
	tools/package/make-base $@

build/build.ninja: $(ENV)/.installed | $(PACKAGES)
	cmake -S . -B build -G Ninja --toolchain cmake/toolchain.cmake --log-level=WARNING

build-asan/build.ninja: $(ENV)/.installed | $(PACKAGES)
	cmake -S . -B build-asan -G Ninja --toolchain cmake/toolchain.cmake --log-level=WARNING -DGYRE_SANITIZE=ON

build-fuzz/build.ninja: $(ENV)/.installed
	cmake -S tests/fuzz -B build-fuzz -G Ninja --toolchain "$(CURDIR)/tests/fuzz/toolchain.cmake" --log-level=WARNING

$(ENV)/.installed: environment.yml
	tools/create-env $< $(@D)
	touch $@

$(ENV)/licences: $(ENV)/.installed
	@tools/keep-licences $(ENV)

$(TEST_ENV)/.installed: tests/environment.yml
	tools/create-env $< $(@D)
	touch $@

$(PACKAGES): package.json package-lock.json | $(ENV)/.installed
	npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error

$(STACK_PACKAGES): bench/stacks/package-lock.json | $(ENV)/.installed
	cd bench/stacks && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

$(BROWSER_PACKAGES): tests/browser/package.json | $(ENV)/.installed
	cd tests/browser && npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

$(NEXT_SITE): $(STACK_PACKAGES) $(wildcard bench/stacks/next-site/app/*) | build
	cd bench/stacks/next-site && NEXT_TELEMETRY_DISABLED=1 ../../../build/gyre ../node_modules/next/dist/bin/next build
