# Short names for the CMake presets. Each installs the Debian packages that it lacks.
.PHONY: all packages demo test test-asan test-tsan clean

all: packages
	cmake --preset default
	cmake --build --preset default

packages:
	@scripts/install-packages
	@scripts/install-translator

demo: packages
	cmake --preset default
	cmake --build --preset default --target lockstep lockstep-compiler lockstep-command matrix_product
	build/bin/lockstep run build/examples/matrix_product

test: all
	ctest --preset default --parallel $(shell nproc)

# The runtime and its tests under the sanitizers. They use the compiler program of the normal build.
test-asan test-tsan: test-%: all
	cmake --preset $*
	cmake --build --preset $*
	ctest --preset $* --parallel $(shell nproc)

clean:
	rm -rf build build-asan build-tsan
