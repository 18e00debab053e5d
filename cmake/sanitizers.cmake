# Turns this build folder into one under AddressSanitizer and UndefinedBehaviorSanitizer. Compiling is
# most of what `make test-asan` costs, so every choice here is for compile time.

# Checks of every pointer would double that time, and what they find on x86-64 AddressSanitizer
# finds too. vptr needs type information that V8 was built without.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
               -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
# V8 compares the addresses of locals with its stack limit, so they must stay on the real stack.
set(options -Og -g1 -w -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS ${sanitizers}
            --param=asan-use-after-return=0 --param=asan-instrumentation-with-call-threshold=0)

get_directory_property(targets BUILDSYSTEM_TARGETS)
set_target_properties(${targets} PROPERTIES COMPILE_OPTIONS "${options}" CXX_COMPILER_LAUNCHER "")
set_property(TARGET ${targets} APPEND PROPERTY LINK_OPTIONS ${sanitizers})

foreach(program declare make-image gyre)
  target_sources(${program} PRIVATE tests/sanitizers/settings.cc)
  target_link_options(${program} PRIVATE LINKER:--wrap=_Exit
                      "LINKER:--export-dynamic-symbol=__*san_default_*")
endforeach()
set_source_files_properties(tests/sanitizers/settings.cc PROPERTIES
                            COMPILE_DEFINITIONS GYRE_REPORTS="${PROJECT_BINARY_DIR}/reports")
