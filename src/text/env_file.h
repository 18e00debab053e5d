#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gyre::text {

// The NAME=value pairs of a .env file, in order. A name may repeat; its last value counts. Lines
// that assign nothing are skipped.
std::vector<std::pair<std::string, std::string>> parse_env_file(std::string_view file);

}  // namespace gyre::text
