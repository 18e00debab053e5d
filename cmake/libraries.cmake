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
gyre_library(lib::sqlite sqlite3)
gyre_library(lib::gtest gtest gtest_main)

# V8, ada and simdutf share one file. The dynamic linker searches the libraries in this order for
# each of 7,000 names at start-up, so those that define the most go first. Only simdjson is ahead:
# V8's library exports its names too, and they must not bind there.
set(searched_first libsimdjson.so libnode.so.147 libstdc++.so libcrypto.so libicuuc.so)
list(TRANSFORM searched_first PREPEND "${GYRE_ENV}/lib/")
add_link_options(${searched_first})
gyre_library(lib::simdutf)
add_library(lib::v8 INTERFACE IMPORTED)
target_include_directories(lib::v8 INTERFACE "${GYRE_ENV}/include/node")
