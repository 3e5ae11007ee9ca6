# `make tables AR=DIR` learns tables/ afresh from the face sets; STEPS=network or STEPS=pixels does
# a part. mk/papers.mk turns AR into AR_FACES.

LEARNER := $(BUILD)/tools/learn-tables
TABLE_CACHE := $(BUILD)/table-cache

.PHONY: accuracy tables

$(call objects,$(shell grep -rl '^EMBED' lib --include='*.c')): $(wildcard tables/*.tables)

$(LEARNER): $(call objects,tools/tables/*.c) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) -o $@

tables: networks $(LEARNER)
	$(if $(FACES),,$(error the tables need the face sets: set FACES=DIR))
	@mkdir -p $(TABLE_CACHE)
	$(LEARNER) '$(FACES)' '$(AR_FACES)' $(BUILD) $(TABLE_CACHE) tables $(STEPS)

lint: $(LEARNER)

# The table and the pictures of docs/accuracy.md. SETS is a pattern that picks rows.
accuracy: all
	$(if $(FACES),,$(error this needs the face sets: set FACES=DIR))
	@tools/accuracy $(BUILD) $(FACES) $(BUILD)/accuracy '$(SETS)'
