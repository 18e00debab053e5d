# Turns this build folder into one under ThreadSanitizer. Every layer is instrumented: the sanitizer
# would not see the atomic operations of one that was left out, and would report races that are none.
set(options -Og -g1 -w -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -fsanitize=thread)

get_directory_property(targets BUILDSYSTEM_TARGETS)
set_target_properties(${targets} PROPERTIES COMPILE_OPTIONS "${options}" CXX_COMPILER_LAUNCHER "")
set_property(TARGET ${targets} APPEND PROPERTY LINK_OPTIONS -fsanitize=thread)

foreach(program declare make-image gyre)
  target_sources(${program} PRIVATE tests/sanitizers/thread_settings.cc)
  target_link_options(${program} PRIVATE "LINKER:--export-dynamic-symbol=__tsan_default_*")
endforeach()
set_source_files_properties(tests/sanitizers/thread_settings.cc PROPERTIES
                            COMPILE_DEFINITIONS GYRE_REPORTS="${PROJECT_BINARY_DIR}/reports")
