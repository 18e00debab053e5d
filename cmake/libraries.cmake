# One imported target for each library in the toolchain.
function(gyre_library name)
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE "${GYRE_ENV}/include")
  foreach(file IN LISTS ARGN)
    target_link_libraries(${name} INTERFACE "${GYRE_ENV}/lib/lib${file}.so")
  endforeach()
endfunction()

gyre_library(lib::uv uv)
gyre_library(lib::cares cares)
gyre_library(lib::openssl ssl crypto)
gyre_library(lib::nghttp2 nghttp2)
gyre_library(lib::icu icui18n icuuc)
gyre_library(lib::compression z-ng brotlienc brotlidec zstd)
gyre_library(lib::simdjson simdjson)
gyre_library(lib::histogram hdr_histogram)
gyre_library(lib::gtest gtest gtest_main)

# V8, ada and simdutf share one file. It goes last on every link line, so that a name which it and
# another library both export binds to the other.
set(CMAKE_CXX_STANDARD_LIBRARIES "\"${GYRE_ENV}/lib/libnode.so.147\"")
gyre_library(lib::simdutf)
add_library(lib::v8 INTERFACE IMPORTED)
target_include_directories(lib::v8 INTERFACE "${GYRE_ENV}/include/node")
