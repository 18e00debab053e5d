# build/gyre-jitter: gyre with threads that pause at random after system calls.
add_executable(gyre-jitter EXCLUDE_FROM_ALL tests/sanitizers/jitter.cc "$<TARGET_OBJECTS:gyre>"
               "${PROJECT_BINARY_DIR}/image.o")
target_link_libraries(gyre-jitter bindings napi inspector cli)
set(paused write writev send sendmsg epoll_wait poll kill close)
list(TRANSFORM paused PREPEND "LINKER:--wrap=")
target_link_options(gyre-jitter PRIVATE ${paused} LINKER:--build-id ${GYRE_ADDON_EXPORTS})
load_like_gyre(gyre-jitter)
