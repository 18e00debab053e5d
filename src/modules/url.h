#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace gyre::modules {

// Normalised, or nothing if it is not a URL. With no base, `reference` must be absolute.
std::optional<std::string> join_url(std::string_view reference, std::string_view base = {});

// `path` is absolute and normal.
std::string path_to_url(std::string_view path);
// Ignores the query and fragment.
Result<std::string> url_to_path(std::string_view file_url);

}  // namespace gyre::modules
