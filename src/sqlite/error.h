#pragma once

#include <memory>

#include "base/result.h"
#include "sqlite/library.h"

namespace gyre::sqlite {

// A failure of SQLite's, or one of gyre's own. It is one pointer, because a query passes a dozen
// Results, and moving a whole gyre::Error each time took a fifth of a short one's time.
struct Error {
  struct Details : gyre::Error {
    int status;  // SQLite's extended result code, if it was SQLite that failed.
  };

  Error(gyre::Error error, int status = SQLITE_OK)
      : details(std::make_unique<Details>(std::move(error), status)) {}

  std::unique_ptr<Details> details;
};

template <class T>
using Result = std::expected<T, Error>;
using Failure = std::unexpected<Error>;

[[gnu::cold]] inline Failure failure(int status, const char* message = nullptr) {
  return Failure(Error(
      {.code = "ERR_SQLITE_ERROR", .message = message ? message : sqlite3_errstr(status)}, status));
}

// For a call on `database` that returned `status`. Not every call leaves a message there.
[[gnu::cold]] inline Failure failure(int status, sqlite3* database) {
  const bool has_message = (sqlite3_errcode(database) & 0xff) == (status & 0xff);
  if (!has_message) return failure(status);
  return failure(sqlite3_extended_errcode(database), sqlite3_errmsg(database));
}

inline Result<void> check(int status, sqlite3* database) {
  if (status != SQLITE_OK) [[unlikely]]
    return failure(status, database);
  return {};
}

[[gnu::cold]] inline Failure invalid_state(std::string message) {
  return Failure(fail("ERR_INVALID_STATE", std::move(message)).error());
}

}  // namespace gyre::sqlite
