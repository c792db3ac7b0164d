# Builds a project that was written for TI's make.inc, for this machine and Lockstep's DSP device.
# Link to this file, include it, or copy it. A Makefile sets EXE, CXXFLAGS, CL6XFLAGS and CLOCLFLAGS before it.

# The install is the one that holds this file. A copy of the file belongs to the `lockstep` on PATH.
ifndef LOCKSTEP_PREFIX
LOCKSTEP_PREFIX := $(shell \
  for file in "$(realpath $(lastword $(MAKEFILE_LIST)))/../../.." "$$(realpath -q "$$(command -v lockstep)")/../.."; do \
    prefix=$$(realpath -m "$$file"); if [ -x "$$prefix/bin/lockstep" ]; then echo "$$prefix"; break; fi; \
  done)
endif
ifeq ($(LOCKSTEP_PREFIX),)
$(error Lockstep was not found. Put its bin folder on PATH, or set LOCKSTEP_PREFIX)
endif

CLOCL ?= "$(LOCKSTEP_PREFIX)/bin/clocl"
CL6X ?= "$(LOCKSTEP_PREFIX)/bin/cl6x"

# The board's host is an ARM, whose char is unsigned. In C++17, std::size collides with a program's own `size`.
LOCKSTEP_ARM_FLAGS := -march=arm% -mcpu=cortex% -mtune=cortex% -mfpu=% -mfloat-abi=% -marm -mthumb
override CXXFLAGS := -std=gnu++14 -funsigned-char $(filter-out $(LOCKSTEP_ARM_FLAGS),$(CXXFLAGS))
override CXXFLAGS += -isystem "$(LOCKSTEP_PREFIX)/include"
override LDFLAGS += -L"$(LOCKSTEP_PREFIX)/lib"
# Some Makefiles link with LIBS alone.
LIBS = -L"$(LOCKSTEP_PREFIX)/lib" -locl_util -lOpenCL

$(EXE):

%.o: %.cpp
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@

%.o: %.c
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@

%.obj: %.c
	$(CL6X) $(DSP_INCLUDE) $(CL6XFLAGS) -c $< --output_file=$@

# The other prerequisites of these two are the objects to link.
%.out: %.cl
	$(CLOCL) $(CLOCLFLAGS) $^

%.dsp_h: %.cl
	$(CLOCL) --txt $(CLOCLFLAGS) $^

.PHONY: clean test

clean::
	$(RM) $(EXE) *.o *.obj *.out *.dsp_h

test: $(EXE)
	"$(LOCKSTEP_PREFIX)/bin/lockstep" run --device dsp ./$(EXE)
