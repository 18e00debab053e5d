# The compiler and libraries that `make` installed from environment.yml.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.toolchain/env" GYRE_ENV)
set(CMAKE_CXX_COMPILER "${GYRE_ENV}/bin/x86_64-conda-linux-gnu-g++")
set(CMAKE_CXX_COMPILER_LAUNCHER "${GYRE_ENV}/bin/ccache" sloppiness=pch_defines,time_macros)
set(CMAKE_LINKER_TYPE MOLD)

# conda's g++ ends every link with "-rpath PREFIX/lib", unquoted, which fails if the path has a space.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -dumpspecs OUTPUT_VARIABLE specs
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "\\*link_command:.*" link_command "${specs}")
string(REGEX REPLACE "%{!static:-rpath [^}]*}" "" link_command "${link_command}")
file(WRITE "${CMAKE_BINARY_DIR}/link.specs" "${link_command}")
set(GYRE_LINK_SPECS "$<$<LINK_LANG_AND_ID:CXX,GNU>:-specs=${CMAKE_BINARY_DIR}/link.specs>")
add_link_options("${GYRE_LINK_SPECS}")
