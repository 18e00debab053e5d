# Clang, with the C++ library and sysroot of the usual compiler.
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/toolchain.cmake")
set(CMAKE_CXX_COMPILER "${GYRE_ENV}/bin/clang++-22")
set(CMAKE_CXX_COMPILER_TARGET x86_64-conda-linux-gnu)
set(CMAKE_CXX_COMPILER_EXTERNAL_TOOLCHAIN "${GYRE_ENV}")
set(CMAKE_SYSROOT "${GYRE_ENV}/x86_64-conda-linux-gnu/sysroot")
# Its own configuration file breaks on a path with a space.
set(CMAKE_CXX_FLAGS_INIT --no-default-config)
