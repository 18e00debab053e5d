#include "runtime/version.h"

namespace gyre::runtime {

std::string_view version() { return GYRE_VERSION; }

}  // namespace gyre::runtime
