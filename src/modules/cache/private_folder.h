#pragma once

#include <string>

#include "base/fd.h"
#include "base/result.h"

namespace gyre::modules {

// Opens a folder that nobody but this user can read or change, making it and its parents if need
// be. `path` is absolute. It follows no link of another user's, and makes nothing in a folder that
// another user keeps to themselves, as root could.
Result<Fd> open_private_folder(const std::string& path);

}  // namespace gyre::modules
