# A project in the style of TI's. Build and run it with: make MAKE_INC=PREFIX/share/lockstep/make.inc test
EXE = smoothing
CXXFLAGS = -O2
CL6XFLAGS = -O3

MAKE_INC = ../../build/share/lockstep/make.inc
include $(MAKE_INC)

$(EXE): main.o
	$(CXX) $(CXXFLAGS) main.o $(LDFLAGS) $(LIBS) -o $@

main.o: smoothing.dsp_h tile.h
smoothing.dsp_h: smooth_tile.obj tile.h
smooth_tile.obj: tile.h
