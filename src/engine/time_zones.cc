#include "engine/time_zones.h"

#include <unicode/udata.h>

#include "base/check.h"

// From the build: see cmake/time-zones.cmake.
extern "C" const uint8_t _binary_zones_dat_start[];

namespace gyre::engine {

// ICU searches this package before its own, from which it then takes all else.
void use_current_time_zones() {
  UErrorCode status = U_ZERO_ERROR;
  udata_setCommonData(_binary_zones_dat_start, &status);
  GYRE_CHECK(U_SUCCESS(status));
}

}  // namespace gyre::engine
