# Tests of the camera code: against a fake driver, and with `make check-kernel` against real ones.

$(BUILD)/tests/test_stream: $(BUILD)/obj/tests/fake/webcam.o
