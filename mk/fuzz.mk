# `make fuzz` is a short seeded run of every target; FUZZ_RUNS=10000000 makes it a long one.

FUZZ_RUNS ?= 30000
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))

.PHONY: fuzz run-fuzzers

fuzz:
	$(MAKE) run-fuzzers BUILD=$(BUILD)/fuzz CC=clang \
	    SANITIZE=fuzzer-no-link,address,undefined CPPFLAGS=-Wno-pass-failed

$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(SERVICE) $(LIB)
	$(LINK) -fsanitize=fuzzer $(INPUTS) $(ALL_LIBS) -o $@

run-fuzzers: networks $(FUZZ_TARGETS:%=$(BUILD)/fuzz-%)
	tests/fuzz/run $(BUILD) $(FUZZ_RUNS) $(FUZZ_TARGETS)
