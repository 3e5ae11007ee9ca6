# The programs.

all: $(BUILD)/wmlrc

$(BUILD)/wmlrc: $(call objects,cli/*.c cli/*/*.c) $(LIB)
	$(LINK) $^ $(ALL_LIBS) -o $@
