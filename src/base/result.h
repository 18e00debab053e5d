#pragma once

#include <expected>
#include <optional>
#include <string>
#include <utility>

namespace gyre {

// A failure, with all that is needed to make the JavaScript error for it.
struct Error {
  enum class Type {
    kError,
    kTypeError,
    kRangeError,
    kSyntaxError,
    kThrown,  // JavaScript has thrown already, and that exception stands.
  };

  Type type = Type::kError;
  std::string code;
  std::string message;
  // The rest is for failed system calls.
  int number = 0;  // Negative, as `error.errno` shows it.
  std::string syscall;
  std::optional<std::string> path;
  std::optional<std::string> destination;
};

template <class T>
using Result = std::expected<T, Error>;
using Failure = std::unexpected<Error>;

Failure fail(std::string code, std::string message);
Failure fail_type(std::string code, std::string message);
Failure fail_range(std::string code, std::string message);

}  // namespace gyre

// Yields the value of a Result, or returns its error from the enclosing function.
#define GYRE_TRY(...)                                             \
  ({                                                              \
    auto tried = (__VA_ARGS__);                                   \
    if (!tried) return std::unexpected(std::move(tried.error())); \
    *std::move(tried);                                            \
  })
