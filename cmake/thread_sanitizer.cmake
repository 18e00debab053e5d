# build/gyre-tsan: gyre with ThreadSanitizer on the code that starts threads, runs on several or shares
# their state. The rest, and the image, are those of build/gyre, which saves most of the compiling.
file(GLOB threaded RELATIVE "${PROJECT_SOURCE_DIR}/src" CONFIGURE_DEPENDS
     src/serve/loop/*.cc src/serve/output/*.cc src/runtime/messaging/*.cc src/runtime/threads/*.cc src/bindings/threads/*.cc)
list(TRANSFORM threaded REPLACE "\\.cc$" "")
list(APPEND threaded
     crypto/tls/portable crypto/tls/records crypto/tls/follower crypto/tls/moving crypto/tls/stream
     compress/session crypto/algorithms modules/cache/store engine/platform
     io/loop io/mailbox io/poller io/send_list io/stream io/fd_stream io/write_queue
     io/process/environment io/process/signals
     serve/loop_table serve/queue serve/metrics/thread serve/metrics/server serve/supervisor/supervisor
     runtime/realm runtime/event_loop runtime/resource runtime/pooled
     runtime/diagnostics/profile_files runtime/script/run_limit
     serve/metrics/monitor connection/heap_reporter connection/loop_reporter connection/block_tracer serve/limit/route_limits serve/routes/blame serve/routes/board
     connection/serving_host connection/served_port connection/message_reader
     inspector/target inspector/roster inspector/server/server
     napi/async napi/host napi/library napi/threadsafe)
list(JOIN threaded "|" replaced)
list(TRANSFORM threaded REPLACE ".+" "src/\\0.cc")

add_library(instrumented OBJECT EXCLUDE_FROM_ALL ${threaded} tests/sanitizers/thread_settings.cc)
# Or clang-tidy would read each of these files twice.
set_target_properties(instrumented PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(instrumented PRIVATE connection compress crypto "$<COMPILE_ONLY:napi>" "$<COMPILE_ONLY:inspector>")
target_precompile_headers(instrumented PRIVATE "$<TARGET_PROPERTY:engine,PRECOMPILE_HEADERS>")
target_compile_options(instrumented PRIVATE -Og -g1 -w -fno-omit-frame-pointer -U_FORTIFY_SOURCE -fsanitize=thread)

# The linker takes nothing from an archive that these objects define. The other three layers are filtered.
add_executable(gyre-tsan EXCLUDE_FROM_ALL "$<TARGET_OBJECTS:instrumented>" "$<TARGET_OBJECTS:gyre>"
               "$<FILTER:$<TARGET_OBJECTS:bindings>;$<TARGET_OBJECTS:napi>;$<TARGET_OBJECTS:inspector>,EXCLUDE,/src/(${replaced})\\.cc>"
               "${PROJECT_BINARY_DIR}/image.o")
target_link_libraries(gyre-tsan connection cli compress crypto sqlite)
target_link_options(gyre-tsan PRIVATE -fsanitize=thread LINKER:--build-id,--wrap=clone
                    ${GYRE_ADDON_EXPORTS}
                    "LINKER:--export-dynamic-symbol=__tsan_default_*,--export-dynamic-symbol=syscall")
set_source_files_properties(tests/sanitizers/thread_settings.cc PROPERTIES
                            COMPILE_DEFINITIONS GYRE_REPORTS="${PROJECT_BINARY_DIR}/thread-reports")
load_like_gyre(gyre-tsan)
