#include "base/result.h"

namespace gyre {

Failure fail(std::string code, std::string message) {
  return Failure(Error{Error::Type::kError, std::move(code), std::move(message)});
}

Failure fail_type(std::string code, std::string message) {
  return Failure(Error{Error::Type::kTypeError, std::move(code), std::move(message)});
}

Failure fail_range(std::string code, std::string message) {
  return Failure(Error{Error::Type::kRangeError, std::move(code), std::move(message)});
}

}  // namespace gyre
