# What addons bind to. The executable is searched before any library.
set(GYRE_ADDON_EXPORTS napi_* node_api_* node_module_register uv_default_loop _ZN4node* _ZNK4node* _ZT?N4node*)
list(TRANSFORM GYRE_ADDON_EXPORTS PREPEND LINKER:--export-dynamic-symbol=)
target_link_options(gyre PRIVATE ${GYRE_ADDON_EXPORTS})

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
gyre_addon(other_node refused LINKER:-soname,libnode.so.127)
gyre_addon(libnode refused LINKER:--no-as-needed $<TARGET_FILE:addon-other_node>)
add_dependencies(addon-libnode addon-other_node)
gyre_addon(unregistered refused)
gyre_addon(cxx cxx)
foreach(name single symbol outdated)
  gyre_addon(${name} registration)
endforeach()
# Node's macros cast between types of functions.
foreach(name cxx single symbol outdated)
  target_compile_options(addon-${name} PRIVATE -Wno-cast-function-type)
endforeach()
