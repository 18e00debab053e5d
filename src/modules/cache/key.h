#pragma once

#include <initializer_list>
#include <string>

#include "base/bytes.h"

namespace gyre::modules {

// Names an entry by the SHA-256 of this build of gyre and of `parts`, in hexadecimal.
std::string cache_key(std::initializer_list<Bytes> parts);

// Whether a file is named as an entry is, or as one that is being written.
bool starts_with_cache_key(std::string_view name);

}  // namespace gyre::modules
