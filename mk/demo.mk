# The demo, and the PAM client that it shares with the benchmarks.

all: $(BUILD)/tools/login

$(BUILD)/tools/login: $(call objects,tools/login/*.c) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $^ -lpam -o $@

all: $(BUILD)/tools/paint $(BUILD)/tools/render

$(BUILD)/tools/paint: $(call objects,tools/paint/*.c) $(LIB)
$(BUILD)/tools/render: $(call objects,tools/render/*.c) $(LIB)
$(BUILD)/tools/paint $(BUILD)/tools/render:
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) -o $@

.PHONY: demo
demo: all
	@tools/demo $(BUILD) $(FACES)
