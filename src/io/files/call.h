#pragma once

// What the blocking file operations share. All of them are safe to call from any thread.

#include <uv.h>

#include <cerrno>

#include "base/path.h"
#include "io/error.h"

namespace gyre::io::files {

auto uninterrupted(auto call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

// Turns the return value of a system call into a Result.
Result<void> outcome(ssize_t returned, const char* syscall,
                     const std::same_as<Path> auto&... paths) {
  if (returned >= 0) return {};
  const int number = errno;
  return system_error(number, syscall, paths.bytes...);
}

// For libuv's file functions, which block when they get no callback.
struct UvRequest : uv_fs_t {
  UvRequest() : uv_fs_t{} {}
  UvRequest(const UvRequest&) = delete;
  ~UvRequest() { uv_fs_req_cleanup(this); }

  Result<void> outcome(const char* syscall, const std::same_as<Path> auto&... paths) const {
    if (result >= 0) return {};
    return system_error(static_cast<int>(result), syscall, paths.bytes...);
  }
};

inline Path operator/(const Path& directory, std::string_view name) {
  std::string joined = directory.bytes;
  if (!joined.empty() && !joined.ends_with('/')) joined += '/';
  return {joined.append(name)};
}

}  // namespace gyre::io::files
