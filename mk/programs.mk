# The programs. Each link line is a promise: the service cannot call an image decoder or OpenBLAS,
# and the module nothing but libc and libpam.

all: $(BUILD)/wmlrc $(BUILD)/enrolld $(BUILD)/wmlrc-worker $(BUILD)/pam_wmlrc.so

$(BUILD)/wmlrc: $(call objects,cli/*.c cli/*/*.c) $(LIB)
	$(LINK) $^ $(ALL_LIBS) -o $@

$(BUILD)/enrolld: $(BUILD)/obj/enrolld/main.o $(SERVICE_OBJECTS) $(LIB)
	$(LINK) $^ $(SERVICE_LIBS) -o $@

$(BUILD)/wmlrc-worker: $(call objects,enrolld/worker/*.c) $(LIB)
	$(LINK) $^ $(VISION_LIBS) -lseccomp -lm -o $@

$(BUILD)/pam_wmlrc.so: $(call objects,pam_wmlrc/*.c) $(LIB) pam_wmlrc/exports.map
	$(LINK) -shared -Wl,-z,defs,--version-script=pam_wmlrc/exports.map $(filter-out %.map,$^) \
	    -lpam -o $@
