# `make tables` learns tables/ afresh from FACES; STEPS=network does one matcher's alone.

.PHONY: tables

all: $(BUILD)/learn-tables

$(BUILD)/learn-tables: $(call objects,tools/tables/*.c) $(LIB)
	$(LINK) $^ $(ALL_LIBS) -o $@

tables: all
	$(if $(FACES),,$(error make tables needs the face sets: set FACES=DIR))
	@mkdir -p $(BUILD)/tables-cache
	$(BUILD)/learn-tables '$(FACES)' $(BUILD) $(BUILD)/tables-cache tables $(STEPS)

# The compiler's own dependency lists leave out what the assembler includes.
$(call objects,$(shell grep -l EMBED_TABLE lib/*/*.c)): $(wildcard tables/*.bin)
