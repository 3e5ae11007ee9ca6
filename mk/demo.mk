# The demo and the nod's figures, and the tools that they share with tests and benchmarks.

all: $(BUILD)/tools/login

$(BUILD)/tools/login: $(call objects,tools/login/*.c) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(PAM_LIBS) -o $@

all: $(BUILD)/tools/paint $(BUILD)/tools/render

$(BUILD)/tools/paint: $(call objects,tools/paint/*.c tools/render/still.c) $(LIB)
$(BUILD)/tools/render: $(call objects,tools/render/*.c) $(LIB)
$(BUILD)/tools/paint $(BUILD)/tools/render:
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) -o $@

.PHONY: demo nod-figures
demo: all
	@tools/demo $(BUILD) '$(FACES)' '$(PHOTOS)'

# About a quarter of an hour. PARTS chooses among heads, pixels, prints, stills, screens and decoys.
nod-figures: all
	@tools/nod-figures $(BUILD) '$(FACES)' $(PARTS)
