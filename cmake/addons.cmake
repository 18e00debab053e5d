# The addons that tests/js/host/addons loads, in build/addons.
add_custom_target(test-addons)

function(gyre_addon name source)
  add_library(addon-${name} MODULE EXCLUDE_FROM_ALL tests/addons/${source}.cc)
  set_target_properties(addon-${name} PROPERTIES OUTPUT_NAME ${name} PREFIX "" SUFFIX .node
                        LIBRARY_OUTPUT_DIRECTORY addons LINK_OPTIONS "${GYRE_LINK_SPECS};${ARGN}")
  target_include_directories(addon-${name} SYSTEM PRIVATE "${GYRE_ENV}/include/node" "${GYRE_ENV}/include")
  target_compile_definitions(addon-${name} PRIVATE USE_${name})
  target_compile_options(addon-${name} PRIVATE -O0 -U_FORTIFY_SOURCE)
  add_dependencies(test-addons addon-${name})
endfunction()

gyre_addon(values values)
gyre_addon(events events)
gyre_addon(v8 refused)
gyre_addon(node refused)
gyre_addon(libnode refused LINKER:--no-as-needed "${GYRE_ENV}/lib/libnode.so.147")
gyre_addon(unregistered refused)
