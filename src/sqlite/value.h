#pragma once

#include <variant>

#include "base/bytes.h"
#include "base/c_pointer.h"
#include "sqlite/library.h"

namespace gyre::sqlite {

// NULL, INTEGER, REAL, TEXT or BLOB. The last two are borrowed.
using Value = std::variant<std::nullptr_t, int64_t, double, std::string_view, Bytes>;

// Valid until the statement that it came from next steps.
inline Value read(sqlite3_value* value) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return int64_t{sqlite3_value_int64(value)};
    case SQLITE_FLOAT:
      return sqlite3_value_double(value);
    case SQLITE_TEXT: {
      const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
      return std::string_view(text, text ? sqlite3_value_bytes(value) : 0);
    }
    case SQLITE_BLOB: {
      const auto* bytes = static_cast<const uint8_t*>(sqlite3_value_blob(value));
      return Bytes(bytes, bytes ? sqlite3_value_bytes(value) : 0);
    }
    default:
      return nullptr;
  }
}

// SQLite takes text or a blob with a null pointer for NULL, and an empty one may have that.
inline const char* non_null(std::string_view text) { return text.empty() ? "" : text.data(); }

template <class T>
using Allocation = CPointer<T, sqlite3_free>;

}  // namespace gyre::sqlite
