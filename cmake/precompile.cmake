# Nearly every file reads the same standard and V8 headers.

# Precompiles `headers` once, for all the layers that follow.
function(gyre_precompile headers first)
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${first} PRIVATE ${headers})
  foreach(layer IN LISTS ARGN)
    target_precompile_headers(${layer} REUSE_FROM ${first})
  endforeach()
endfunction()

set(standard_headers algorithm array atomic cmath deque expected functional map memory mutex optional
                     span string tuple unordered_map variant vector)
set(engine_headers v8-container.h v8-context.h v8-exception.h v8-function.h v8-isolate.h
                   v8-primitive.h v8-promise.h v8-snapshot.h v8-typed-array.h)
gyre_precompile("${standard_headers}" base text compress io crypto http modules serve sqlite watch)
gyre_precompile("${standard_headers};${engine_headers}" engine runtime connection bindings napi inspector cli)
set_source_files_properties(src/engine/serialization.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
