# gyre loads its libraries from build/libraries/. These are copies that load faster, and that addons
# cannot mistake for their own: see src/build/prebind.cc.
set(GYRE_LIBRARIES "${PROJECT_BINARY_DIR}/libraries")
set(prebound libnode.so.147 libstdc++.so.6 libcares.so.2 libuv.so.1 libzstd.so.1 libbrotlienc.so.1
             libbrotlidec.so.1 libsimdjson.so.33)
file(GLOB private RELATIVE "${GYRE_ENV}/lib" "${GYRE_ENV}/lib/libabsl_*.so.*")
list(APPEND private libsqlite3.so.0 libhdr_histogram.so.6 libz-ng.so.2)

add_executable(prebind src/build/prebind.cc src/build/engine_start.cc src/build/node_scripts.cc)
target_link_libraries(prebind base)
foreach(name IN LISTS prebound private)
  set(copy "${GYRE_LIBRARIES}/${name}")
  if(name IN_LIST private)
    string(REGEX REPLACE "/lib([^/]*)$" "/own\\1" copy "${copy}")
  endif()
  add_custom_command(
    OUTPUT "${copy}"
    COMMAND prebind "${GYRE_ENV}/lib/${name}" "${copy}"
    DEPENDS prebind "${GYRE_ENV}/lib/${name}"
    COMMENT "Prebinding ${name}"
    VERBATIM)
  list(APPEND copies "${copy}")
endforeach()
add_custom_target(prebound-libraries DEPENDS ${copies})
add_dependencies(gyre prebound-libraries)
add_custom_command(TARGET gyre POST_BUILD COMMAND prebind $<TARGET_FILE:gyre> $<TARGET_FILE:gyre> VERBATIM)
# The first holds if the build folder is moved, and the second if only the executable is.
set_target_properties(gyre PROPERTIES LINK_DEPENDS $<TARGET_FILE:prebind>
                      BUILD_RPATH "$ORIGIN/libraries;${GYRE_LIBRARIES}")

# The rest are links, since a library looks for those that it needs in its own folder.
file(MAKE_DIRECTORY "${GYRE_LIBRARIES}")
file(GLOB others RELATIVE "${GYRE_ENV}/lib" "${GYRE_ENV}/lib/lib*.so.*")
list(REMOVE_ITEM others ${prebound} ${private})
foreach(name IN LISTS others)
  file(CREATE_LINK "${GYRE_ENV}/lib/${name}" "${GYRE_LIBRARIES}/${name}" SYMBOLIC)
endforeach()

# For an executable that stands in for gyre in tests.
function(load_like_gyre target)
  add_dependencies(${target} gyre)
  get_target_property(library_path gyre BUILD_RPATH)
  set_target_properties(${target} PROPERTIES BUILD_RPATH "${library_path}")
  add_custom_command(TARGET ${target} POST_BUILD
                     COMMAND prebind $<TARGET_FILE:${target}> $<TARGET_FILE:${target}> VERBATIM)
endfunction()
