# gyre loads V8's library from build/libraries/, as a copy that starts faster: see prebind.cc.
set(GYRE_LIBRARIES "${PROJECT_BINARY_DIR}/libraries")
set(v8_library libnode.so.147)

add_executable(prebind src/cli/main/prebind.cc)
target_link_libraries(prebind base)
add_custom_command(
  OUTPUT "${GYRE_LIBRARIES}/${v8_library}"
  COMMAND prebind "${GYRE_ENV}/lib/${v8_library}" "${GYRE_LIBRARIES}/${v8_library}"
  DEPENDS prebind "${GYRE_ENV}/lib/${v8_library}"
  COMMENT "Prebinding V8's library"
  VERBATIM)
add_custom_target(prebound-v8 DEPENDS "${GYRE_LIBRARIES}/${v8_library}")

# The library looks for those that it needs in its own folder.
file(MAKE_DIRECTORY "${GYRE_LIBRARIES}")
file(GLOB others RELATIVE "${GYRE_ENV}/lib" "${GYRE_ENV}/lib/lib*.so.*")
list(REMOVE_ITEM others ${v8_library})
foreach(name IN LISTS others)
  file(CREATE_LINK "${GYRE_ENV}/lib/${name}" "${GYRE_LIBRARIES}/${name}" SYMBOLIC)
endforeach()
