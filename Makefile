# labeltest. `make` builds the programs into build/bin; README.md lists the other goals.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O3 -g
PREFIX ?= /usr/local

BUILD_PACKAGES := gcc libc6-dev pkgconf libglib2.0-dev libjansson-dev libxxhash-dev \
	zlib1g-dev libisal-dev libgsl-dev libyaml-dev nettle-dev libgeos-dev gzip util-linux
PACKAGES := $(BUILD_PACKAGES) time bats perl jq clang-format clang-tidy shellcheck mandoc dash clang \
	libclang-rt-dev dpkg-dev original-awk chromium parallel libcsv-dev mypy
# Beside goals that only build, setup leaves out the tools for tests and lint.
GOALS := $(or $(filter-out setup,$(MAKECMDGOALS)),setup)
NEEDED := $(if $(filter-out all demo install deb,$(GOALS)),$(PACKAGES),$(BUILD_PACKAGES) \
	$(if $(filter deb,$(GOALS)),dpkg-dev))

# `make setup GOAL` must work before any library exists. So everything that asks pkg-config is expanded
# only inside recipes, and every recipe that needs a library waits for setup, even under -j.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))
once = $(eval $1 := $2)$($1)
# GEOS is loaded when it is needed (libio/geos.c), so --as-needed leaves it unlinked.
LIBRARIES = glib-2.0 jansson geos zlib gsl yaml-0.1 nettle $(if $(filter isal,$(ENGINE)),libisal)
ENGINE ?= $(call once,ENGINE,$(shell pkg-config --exists libisal && echo isal || echo zlib))
LIBRARY_FLAGS = $(call once,LIBRARY_FLAGS,$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))
LIBRARY_LIBS = $(call once,LIBRARY_LIBS,$(shell pkg-config --libs $(LIBRARIES)) -lm)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wwrite-strings -Wundef -Wvla
# Fused multiply-adds would make results depend on the processor.
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -ffp-contract=off -I. -DLT_VERSION='"$(VERSION)"' $(LIBRARY_FLAGS) \
	$(if $(filter isal,$(ENGINE)),-DLT_ISAL)
# Loading two members of a struct as one vector stalls if they were just stored apart, as a row's are.
TUNING := -fno-tree-slp-vectorize
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(TUNING) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed -o $@ $^ $(LDLIBS) $(LIBRARY_LIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $1))
ARCHIVES := $(BUILD)/libcore.a $(BUILD)/libio.a $(BUILD)/libstat.a
PROGRAMS := $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/lt-*.c)) $(BUILD)/bin/lt-study
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard t/test-*.c))
SIMULATIONS := $(patsubst %.c,$(BUILD)/%,$(wildcard t/sim/sim-*.c))
FUZZ_TARGETS := $(patsubst t/fuzz/fuzz-%.c,%,$(wildcard t/fuzz/fuzz-*.c))
REPLAYS := $(FUZZ_TARGETS:%=$(BUILD)/t/fuzz/fuzz-%)
SIM_SUPPORT := $(call objects,$(filter-out t/sim/sim-%,$(wildcard t/sim/*.c)))
SOURCES := $(wildcard cmd/*.c cmd/*/*.c libio/*.c libio/*/*.c libstat/*.c libstat/*/*.c)
ALL_C := $(SOURCES) $(wildcard t/*.c t/*/*.c examples/*/*.c)
HEADERS := $(wildcard cmd/*/*.h libio/*.h libio/*/*.h libstat/*.h libstat/*/*.h t/*.h t/*/*.h)
SCRIPTS := .ci/run $(wildcard cmd/*.sh cmd/package/*sh t/*.bats t/*.bash t/*/*.bats t/*/*.sh \
	examples/*.sh examples/*/*.sh)

WITH_PROGRAMS = PATH="$(abspath $(BUILD))/bin:$$PATH"
JOBS := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all setup demo check sim soak fuzz fuzzers bench lint format clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)

setup:
	@if ! command -v apt-get >/dev/null; then \
		echo "There is no apt here. Install your system's equivalents of these Debian packages:"; \
		echo "  $(NEEDED)"; \
	elif [ "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(NEEDED) 2>&1 | sort -u)" != installed ]; then \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(NEEDED); \
	fi

demo: all
	@$(WITH_PROGRAMS) $(MAKE) --no-print-directory -C examples/sentiment

check: all $(UNIT_TESTS) $(REPLAYS) $(SIMULATIONS)
	$(WITH_PROGRAMS) prove -j$(JOBS) --exec '' $(UNIT_TESTS) $(REPLAYS) $(SIMULATIONS)
	$(WITH_PROGRAMS) prove -j$(JOBS) --exec 'bats --tap' $(wildcard t/*.bats t/sim/*.bats)

sim: all $(SIMULATIONS)
	$(WITH_PROGRAMS) LT_SIM=full prove -v -j$(JOBS) --exec '' $(SIMULATIONS)

soak: all
	$(WITH_PROGRAMS) LT_SIM=full prove -v -j$(JOBS) --exec 'bats --tap' t/sim/*.bats t/crash.bats t/examples.bats \
		$$(grep -l '^load study-rules' t/*.bats)

# Each target keeps what it learns, and any input that fails, in $(BUILD)/fuzz/NAME. ISA-L is assembly, which
# the sanitizers cannot see into.
FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
fuzz: $(FUZZ_TARGETS:%=fuzz/%)
fuzz/%: fuzzers
	@mkdir -p $(BUILD)/$@/corpus
	G_SLICE=always-malloc $(BUILD)/fuzz/libfuzzer-$* -max_total_time=$(FUZZ_SECONDS) -timeout=25 -verbosity=0 \
		-print_final_stats=1 -artifact_prefix=$(BUILD)/$@/ $(BUILD)/$@/corpus t/fuzz/seeds/$*

fuzzers: FORCE | $(AFTER_SETUP)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang ENGINE=zlib CFLAGS='$(FUZZ_FLAGS)' \
		$(FUZZ_TARGETS:%=$(BUILD)/fuzz/libfuzzer-%)

bench: all
	$(WITH_PROGRAMS) t/perf/run.sh $(BUILD)/perf

lint: $(ALL_C:%=tidy/%) | $(AFTER_SETUP)
	clang-format --dry-run -Werror $(ALL_C) $(HEADERS)
	shellcheck $(SCRIPTS)
	mandoc -Tlint -Wwarning man/*.[157]
	cd t/perf && mypy --cache-dir=/dev/null --no-site-packages --ignore-missing-imports --explicit-package-bases \
		--disallow-untyped-defs .

# The analyzer spends nearly all of its time on the few functions whose paths it cannot finish anyway.
ANALYZER_LIMIT := -Xclang -analyzer-config -Xclang max-nodes=30000
tidy/libio/gzip-zlib.c: ENGINE := zlib
tidy/%: FORCE | $(AFTER_SETUP)
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(LANGUAGE) -fno-caret-diagnostics $(ANALYZER_LIMIT)

format: | $(AFTER_SETUP)
	clang-format -i $(ALL_C) $(HEADERS)

clean:
	rm -rf $(BUILD) examples/*/out

include cmd/package/goals.mk

# Objects are rebuilt when the flags or the gzip engine change.
$(BUILD)/flags: FORCE | $(AFTER_SETUP)
	@pkg-config --exists $(LIBRARIES) || { echo "Libraries are missing: run 'make setup'." >&2; exit 1; }
	@mkdir -p $(@D)
	@echo $(COMPILE) | cmp -s - $@ || echo $(COMPILE) >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo CC $<
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/libstat.a: $(call objects,libstat/*.c libstat/*/*.c)
$(BUILD)/libio.a: $(call objects,libio/*.c libio/*/*.c)
$(BUILD)/libcore.a: $(call objects,cmd/*/*.c)
$(ARCHIVES): | $(BUILD)/flags
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(ARCHIVES)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/bin/lt-study: cmd/lt-study.sh Makefile
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/' $< >$@
	@chmod +x $@

# The reference for our reader.
$(BUILD)/t/test-csv: LDLIBS += -lcsv
$(BUILD)/t/test-%: $(BUILD)/obj/t/test-%.o $(ARCHIVES)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/t/sim/sim-%: $(BUILD)/obj/t/sim/sim-%.o $(SIM_SUPPORT) $(ARCHIVES)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/t/fuzz/fuzz-%: $(BUILD)/obj/t/fuzz/fuzz-%.o $(BUILD)/obj/t/fuzz/replay.o $(ARCHIVES)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/libfuzzer-%: $(BUILD)/obj/t/fuzz/fuzz-%.o $(BUILD)/obj/t/fuzz/intern.o $(ARCHIVES)
	@$(LINK)

-include $(ALL_C:%.c=$(BUILD)/obj/%.d)
