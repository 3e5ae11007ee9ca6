# `make papers AR=DIR` prints the tables of docs/papers.md. DIR holds the cropped AR faces.

# To make, AR also names the archiver.
ifneq ($(filter papers tables,$(MAKECMDGOALS)),)
AR_FACES := $(if $(filter command,$(origin AR)),$(AR))
override AR := ar
endif

.PHONY: papers
papers: all
	@tools/papers '$(BUILD)/wmlrc' '$(AR_FACES)' '$(FACES)'
