# `make tables` learns tables/ afresh from the face sets; STEPS=network or STEPS=pixels does a part.

LEARNER := $(BUILD)/tools/learn-tables
TABLE_CACHE := $(BUILD)/table-cache

.PHONY: accuracy tables

$(call objects,$(shell grep -rl '^EMBED' lib --include='*.c')): $(wildcard tables/*.tables)

$(LEARNER): $(call objects,tools/tables/*.c) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(ALL_LIBS) -o $@

$(TABLE_CACHE)/fresh: $(wildcard lib/face/* lib/image/* lib/net/*) lib/eval/paint.c tools/tables/corpus.c
	rm -rf $(@D)
	mkdir -p $(@D)
	touch $@

tables: networks $(LEARNER) $(TABLE_CACHE)/fresh
	$(if $(FACES),,$(error the tables need the face sets: set FACES=DIR))
	$(LEARNER) $(FACES) $(BUILD) $(TABLE_CACHE) tables $(STEPS)

lint: $(LEARNER)

# The table and the pictures of docs/accuracy.md. SETS is a pattern that picks rows.
accuracy: all
	$(if $(FACES),,$(error this needs the face sets: set FACES=DIR))
	@tools/accuracy $(BUILD) $(FACES) $(BUILD)/accuracy '$(SETS)'
