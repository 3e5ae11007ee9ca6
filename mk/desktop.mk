# `make check-desktop`: real lockers, greeters, polkit, sshd and SSSD, under systemd in a Debian 13
# container. BASE names a Debian 13 root to build on, in place of a new one; ONLY_STORIES picks some.

.PHONY: check-desktop
check-desktop: networks
	@tests/system/desktop/check-desktop $(CHECK_INPUTS) '$(abspath $(BUILD))/desktop' \
	    '$(abspath $(BASE))' $(ONLY_STORIES)
