cmake_minimum_required(VERSION 4.0)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
file(READ package.json manifest)
string(JSON version GET "${manifest}" version)
project(gyre VERSION ${version} LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_BUILD_RPATH "${GYRE_ENV}/lib")
add_compile_options(-O2 -fno-plt -Wall -Wextra -Werror -Wno-missing-field-initializers
                    -fstack-protector-strong -fstack-clash-protection -fcf-protection
                    -D_FORTIFY_SOURCE=3 -D_GLIBCXX_ASSERTIONS)
add_link_options(LINKER:--as-needed LINKER:-z,relro,-z,now,-z,noexecstack)

include(cmake/libraries.cmake)

# One target a folder of src/. It sees its own headers and those of the layers that it names, so an
# include against the arrows does not compile.
function(gyre_layer name type)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main/[^/]*$")
  set(headers "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${name}" "${headers}/${name}" SYMBOLIC)
  if(sources)
    add_library(${name} ${type} ${sources})
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${name} ${scope} "${headers}")
  target_link_libraries(${name} ${scope} ${ARGN})
endfunction()

gyre_layer(base STATIC)
gyre_layer(text STATIC base lib::simdutf lib::icu)
# At -O2, GCC leaves loops of unknown length unvectorised.
set_source_files_properties(src/text/encoding.cc PROPERTIES COMPILE_OPTIONS -O3)
gyre_layer(compress STATIC base lib::compression)
gyre_layer(io STATIC base lib::uv lib::cares lib::histogram)
gyre_layer(crypto STATIC io lib::openssl)
gyre_layer(http STATIC base lib::nghttp2)
gyre_layer(sqlite STATIC base lib::sqlite)
gyre_layer(modules STATIC text lib::simdjson lib::openssl lib::compression)
gyre_layer(serve STATIC io http)
gyre_layer(watch STATIC io modules serve)
gyre_layer(engine STATIC text lib::v8)
set_source_files_properties(src/engine/serialization.cc PROPERTIES COMPILE_OPTIONS -fno-rtti)
gyre_layer(runtime STATIC engine io modules)
gyre_layer(connection STATIC runtime http serve)
# Nothing refers to a binding by name, so an archive would drop them all.
gyre_layer(bindings OBJECT connection compress crypto http serve sqlite watch)
# Only addons refer to these functions.
gyre_layer(napi OBJECT runtime)
# It has its own bindings.
gyre_layer(inspector OBJECT runtime http serve)
gyre_layer(cli STATIC runtime serve watch)
include(cmake/precompile.cmake)
set_source_files_properties(src/runtime/version.cc PROPERTIES
                            COMPILE_DEFINITIONS GYRE_VERSION="${PROJECT_VERSION}")

file(GLOB declare_sources CONFIGURE_DEPENDS src/build/declare/*.cc)
add_executable(declare ${declare_sources})
target_link_libraries(declare bindings napi inspector)
set_source_files_properties(${declare_sources} PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")

add_executable(make-image src/build/make_image.cc)
target_link_libraries(make-image bindings napi inspector)
include(cmake/image.cmake)

add_executable(gyre src/cli/main/gyre.cc image.o)
target_link_libraries(gyre bindings napi inspector cli)
# The compile cache tells builds apart by this.
target_link_options(gyre PRIVATE LINKER:--build-id)
include(cmake/prebind.cmake)
include(cmake/time-zones.cmake)
# With this folder first on PATH, tools that ask for `node` get gyre.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(CREATE_LINK ../gyre "${PROJECT_BINARY_DIR}/bin/node" SYMBOLIC)

# It uses no library, so it takes none of the options above.
add_executable(launcher EXCLUDE_FROM_ALL src/launcher/launcher.cc)
set_target_properties(launcher PROPERTIES POSITION_INDEPENDENT_CODE OFF
  COMPILE_OPTIONS "-O2;-Wall;-Wextra;-Werror;-fno-stack-protector"
  LINK_OPTIONS "${GYRE_LINK_SPECS};-static;-nostdlib;LINKER:-z,noexecstack")

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS tests/unit/*.cc)
add_executable(unit-tests EXCLUDE_FROM_ALL ${unit_tests})
target_compile_options(unit-tests PRIVATE -O0 -U_FORTIFY_SOURCE)
target_link_libraries(unit-tests text compress io crypto http modules serve lib::gtest)

# The sources are compiled again, since ThreadSanitizer must see every access.
file(GLOB concurrency_tests CONFIGURE_DEPENDS tests/concurrency/*.cc)
add_executable(concurrency-tests EXCLUDE_FROM_ALL ${concurrency_tests}
               src/serve/loop_table.cc src/serve/channel.cc src/serve/queue.cc
               src/serve/loop/connection_registry.cc src/serve/loop/tracked_connection.cc)
target_include_directories(concurrency-tests PRIVATE "${PROJECT_BINARY_DIR}/include/serve")
target_compile_options(concurrency-tests PRIVATE -O1 -g1 -U_FORTIFY_SOURCE -fsanitize=thread)
target_link_options(concurrency-tests PRIVATE -fsanitize=thread)
target_link_libraries(concurrency-tests io lib::gtest)

# Never built: this tells clang-tidy how to read them. tests/fuzz has a project of its own.
file(GLOB fuzzers CONFIGURE_DEPENDS tests/fuzz/*.cc)
add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzzers})
target_link_libraries(fuzzers crypto modules serve "$<COMPILE_ONLY:inspector>")

include(cmake/addons.cmake)

add_executable(bare-responder EXCLUDE_FROM_ALL bench/bare_responder.cc)
add_executable(lockstep EXCLUDE_FROM_ALL bench/lockstep.cc)

if(GYRE_SANITIZE)
  include(cmake/sanitizers.cmake)
else()
  include(cmake/thread_sanitizer.cmake)
  include(cmake/jitter.cmake)
  # Never built: this tells clang-tidy how to read them.
  add_library(sanitizer-settings OBJECT EXCLUDE_FROM_ALL tests/sanitizers/settings.cc
              tests/sanitizers/thread_settings.cc)
  target_link_libraries(sanitizer-settings PRIVATE engine)
endif()
