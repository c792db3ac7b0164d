# The same project for CMake. Configure it with -DCMAKE_PREFIX_PATH=PREFIX.
cmake_minimum_required(VERSION 3.25)
project(Smoothing LANGUAGES CXX)
find_package(Lockstep REQUIRED)

add_executable(smoothing main.cpp)
lockstep_add_dsp_kernel(smoothing smoothing.cl C_SOURCES smooth_tile.c DEPENDS tile.h)
