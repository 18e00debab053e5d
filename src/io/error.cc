#include "io/error.h"

#include <uv.h>

#include <array>
#include <cstdlib>

namespace gyre::io {

Failure system_error(int number, std::string syscall, std::optional<std::string> path,
                     std::optional<std::string> destination) {
  Error error{.number = -std::abs(number)};
  std::array<char, 128> text;
  error.code = uv_err_name_r(error.number, text.data(), text.size());
  error.message = error.code + ": " + uv_strerror_r(error.number, text.data(), text.size());
  error.message += ", " + syscall;
  if (path) error.message += " '" + *path + "'";
  if (destination) error.message += " -> '" + *destination + "'";
  error.syscall = std::move(syscall);
  error.path = std::move(path);
  error.destination = std::move(destination);
  return Failure(std::move(error));
}

}  // namespace gyre::io
