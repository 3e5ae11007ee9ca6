# Checks of the last commit in clean Debian roots. SUITE picks the release, such as trixie.

ROOT_CHECKS := check-install check-bootstrap check-packages check-arm64
CHECK_INPUTS = '$(abspath $(or $(FACES),$(error make $@ needs the face sets: set FACES=DIR)))' \
               '$(abspath $(NETWORKS))'

.PHONY: $(ROOT_CHECKS) check-systemd

$(ROOT_CHECKS):
	@tests/system/install/$@ $(CHECK_INPUTS)

check-systemd: $(BUILD)/kernel/initramfs.cpio
	@tests/system/install/$@ $(CHECK_INPUTS) '$(abspath $(<D))'
