#pragma once

#include <string>

#include "base/bytes.h"
#include "base/result.h"

namespace gyre::modules {

// The error that errno describes.
Failure failed_call(const std::string& syscall, const std::string& path);

// Both block. read_all() reads to the end of an open file or pipe.
Result<ByteBuffer> read_file(const std::string& path);
Result<ByteBuffer> read_all(int fd, const std::string& name);

}  // namespace gyre::modules
