# A project of its own, because libFuzzer needs Clang. `make fuzz` builds it in build-fuzz/.
cmake_minimum_required(VERSION 4.0)
project(gyre-fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_BUILD_RPATH "${GYRE_ENV}/lib")
add_compile_options(-O1 -fPIE -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
                    -fsanitize=fuzzer-no-link,address,undefined)
add_link_options(-pie -fsanitize=fuzzer,address,undefined LINKER:--as-needed)

file(REAL_PATH "${PROJECT_SOURCE_DIR}/../.." root)
include("${root}/cmake/libraries.cmake")

file(GLOB sources CONFIGURE_DEPENDS ${root}/src/http/*.cc ${root}/src/http/h2/*.cc)
foreach(name IN ITEMS conversation endpoint handshake websocket)
  list(APPEND sources "${root}/src/inspector/server/${name}.cc")
endforeach()
foreach(name IN ITEMS algorithms error kdf pbkdf2 settings tls/follower tls/keys tls/portable
                      tls/protection tls/records)
  list(APPEND sources "${root}/src/crypto/${name}.cc")
endforeach()
foreach(name IN ITEMS
        base/result io/dns/record io/error io/fd_stream io/files/descriptor io/loop io/mailbox
        io/net/acceptor io/net/activation io/net/address io/net/bind io/net/socket io/poller
        io/process/stdio io/send_list io/stream io/write_queue modules/cache/key
        modules/cache/private_folder modules/cache/store modules/file_tree modules/files
        modules/load_report modules/mappings modules/package modules/paths modules/resolve_import
        modules/resolve_require modules/resolver modules/subpaths modules/url serve/channel
        serve/json serve/log serve/loop_table serve/control/command serve/control/socket
        serve/metrics/application serve/metrics/blocked_stacks serve/metrics/exposition
        serve/metrics/history serve/metrics/monitor serve/metrics/page serve/metrics/readings
        serve/metrics/report serve/metrics/server serve/request_server
        serve/routes/board serve/routes/shape text/charset
        text/data_url text/encoding text/env_file text/percent text/punycode text/search text/url)
  list(APPEND sources "${root}/src/${name}.cc")
endforeach()

# An archive, so that each fuzzer links, and counts the coverage of, only what it uses.
add_library(subjects STATIC ${sources} http_messages.cc)
target_include_directories(subjects PUBLIC "${root}/src")
target_link_libraries(subjects PUBLIC lib::uv lib::cares lib::nghttp2 lib::icu lib::simdjson
                                      lib::compression lib::openssl)
# Or a header from the compiler cache is refused once the toolchain has been installed again.
target_compile_options(subjects PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
target_precompile_headers(subjects PRIVATE <algorithm> <expected> <functional> <memory> <optional>
                          <span> <string> <unordered_map> <variant> <vector>)

# Compiled as one, since each would spend many seconds on its own copy of std::format.
set_target_properties(subjects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
list(FILTER sources INCLUDE REGEX "/src/serve/(json|loop_table|log|metrics)")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP formatting)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS fuzzers)
  string(REGEX REPLACE ".*/(.*)_fuzzer.cc" "\\1" name "${source}")
  add_executable(${name} "${source}")
  target_link_libraries(${name} subjects)
  target_precompile_headers(${name} REUSE_FROM subjects)
endforeach()
target_link_options(resolution PRIVATE LINKER:--wrap=lstat)
