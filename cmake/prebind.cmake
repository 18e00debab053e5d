# gyre loads its libraries from build/libraries/. These are copies that load faster: see prebind.cc.
set(GYRE_LIBRARIES "${PROJECT_BINARY_DIR}/libraries")
set(prebound libnode.so.147 libstdc++.so.6 libcares.so.2 libsqlite3.so.0 libuv.so.1 libzstd.so.1)

add_executable(prebind src/build/prebind.cc)
target_link_libraries(prebind base)
foreach(name IN LISTS prebound)
  add_custom_command(
    OUTPUT "${GYRE_LIBRARIES}/${name}"
    COMMAND prebind "${GYRE_ENV}/lib/${name}" "${GYRE_LIBRARIES}/${name}"
    DEPENDS prebind "${GYRE_ENV}/lib/${name}"
    COMMENT "Prebinding ${name}"
    VERBATIM)
  list(APPEND copies "${GYRE_LIBRARIES}/${name}")
endforeach()
add_custom_target(prebound-v8 DEPENDS ${copies})

# The rest are links, since a library looks for those that it needs in its own folder.
file(MAKE_DIRECTORY "${GYRE_LIBRARIES}")
file(GLOB others RELATIVE "${GYRE_ENV}/lib" "${GYRE_ENV}/lib/lib*.so.*")
list(REMOVE_ITEM others ${prebound})
foreach(name IN LISTS others)
  file(CREATE_LINK "${GYRE_ENV}/lib/${name}" "${GYRE_LIBRARIES}/${name}" SYMBOLIC)
endforeach()
