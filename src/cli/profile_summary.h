#pragma once

#include <string>

namespace gyre::cli {

// A table of the functions that have the most samples of their own in a CPU profile, for someone
// who has only a terminal. Empty if there are none.
std::string summarise_profile(const std::string& json);

}  // namespace gyre::cli
