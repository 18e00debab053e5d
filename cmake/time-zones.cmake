# ICU's own zone data is older than the tzdata package, so gyre carries an update of it.
# ICU looks for the resource under the name of its data package.
set(icu_package icudt78l)
set(zones "${PROJECT_BINARY_DIR}/zones")
file(WRITE "${zones}/contents.txt" "zoneinfo64.res\n")

add_executable(update-zones src/build/update_zones.cc)
target_link_libraries(update-zones base lib::icu)
add_custom_command(
  OUTPUT "${zones}/zones.o"
  COMMAND update-zones "${GYRE_ENV}/share/zoneinfo" zoneinfo64.txt
  COMMAND "${GYRE_ENV}/bin/genrb" --quiet zoneinfo64.txt
  COMMAND "${GYRE_ENV}/bin/pkgdata" --quiet --rebuild --mode common --name ${icu_package} contents.txt
  COMMAND ${CMAKE_COMMAND} -E rename ${icu_package}.dat zones.dat
  # The object has the symbol _binary_zones_dat_start.
  COMMAND "${GYRE_ENV}/bin/x86_64-conda-linux-gnu-objcopy" -I binary -O elf64-x86-64
          --set-section-alignment .data=16
          --rename-section .data=.rodata,alloc,load,readonly,data,contents zones.dat zones.o
  WORKING_DIRECTORY "${zones}"
  DEPENDS update-zones "${GYRE_ENV}/share/zoneinfo/tzdata.zi"
  COMMENT "Updating ICU's time zones"
  VERBATIM)
target_sources(engine PRIVATE "${zones}/zones.o")
