# The compiler and libraries that `make` installed from environment.yml.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.toolchain/env" GYRE_ENV)
set(CMAKE_CXX_COMPILER "${GYRE_ENV}/bin/x86_64-conda-linux-gnu-g++")
set(CMAKE_CXX_COMPILER_LAUNCHER "${GYRE_ENV}/bin/ccache")
set(CMAKE_LINKER_TYPE MOLD)
