# The figures of docs/photos.md, from every clip and person. It takes about ten minutes.

.PHONY: check-lighting
check-lighting: all $(BUILD)/tests/unit/vision/test_lighting
	WMLRC_BUILD='$(abspath $(BUILD))' WMLRC_FACES='$(abspath $(FACES))' $(lastword $^) '*'
