# `make tables` learns tables/ afresh from the face sets; STEPS=network or STEPS=pixels does a part.

LEARNER := $(BUILD)/tools/learn-tables
TABLE_CACHE := $(BUILD)/table-cache

.PHONY: accuracy tables

$(call objects,$(shell grep -rl '^EMBED' lib --include='*.c')): $(wildcard tables/*.tables)

$(LEARNER): $(call objects,tools/tables/*.c) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) -o $@

# The cache holds for one state of the photos and of the code that describes them.
CACHED_CODE := $(sort $(wildcard $(addprefix lib/vision/,face/* image/* net/*) eval/paint.c tools/import/* \
                                 tools/tables/corpus.*))
CACHE_KEY = $(shell { cat $(CACHED_CODE); find -L $(FACES) -type f -printf '%p %s %T@\n' | sort; } | \
                    sha256sum | cut -c 1-16)

tables: networks $(LEARNER)
	$(if $(FACES),,$(error the tables need the face sets: set FACES=DIR))
	@key=$(TABLE_CACHE)/$(CACHE_KEY); \
	    [ -e $$key ] || { rm -rf $(TABLE_CACHE) && mkdir -p $(TABLE_CACHE) && touch $$key; }
	$(LEARNER) $(FACES) $(BUILD) $(TABLE_CACHE) tables $(STEPS)

lint: $(LEARNER)

# The table and the pictures of docs/accuracy.md. SETS is a pattern that picks rows.
accuracy: all
	$(if $(FACES),,$(error this needs the face sets: set FACES=DIR))
	@tools/accuracy $(BUILD) $(FACES) $(BUILD)/accuracy '$(SETS)'
