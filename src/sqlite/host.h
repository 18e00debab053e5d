#pragma once

#include <array>
#include <span>

#include "sqlite/error.h"
#include "sqlite/value.h"

namespace gyre::sqlite {

enum class Phase : uint8_t {
  kScalar,
  kStep,     // Adds a row to an aggregate.
  kInverse,  // Takes one out of a window.
  kValue,    // Asks for a window's current result.
  kFinal,    // Asks for the last result.
};

// One call of a function that the program has defined.
struct FunctionCall {
  void answer(const Value& value) const;
  void refuse(const char* message) const { sqlite3_result_error(context, message, -1); }

  sqlite3_context* context;
  std::span<sqlite3_value*> arguments;
  int function;
  bool big_integers;
  Phase phase;
  // Where the host keeps this aggregate's state. A slot is used again, and is then `is_new`.
  int slot = 0;
  bool is_new = false;
};

// The program's callbacks. A connection has one only during a call (see Connection::Use), so it
// holds nothing that would keep the program's objects from being collected.
class Host {
 public:
  virtual void call(const FunctionCall& call) = 0;
  // SQLITE_OK, SQLITE_DENY or SQLITE_IGNORE.
  virtual int authorize(int action, std::array<const char*, 4> details) = 0;
  // While a changeset is applied: whether to change this table, and what to do about a conflict.
  virtual bool filter(const char* table) = 0;
  virtual int resolve(int conflict) = 0;

 protected:
  ~Host() = default;
};

}  // namespace gyre::sqlite
