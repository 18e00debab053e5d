// SQL functions: those that a program defines, and the text functions that gyre puts back.

#include <algorithm>

#include "sqlite/connection.h"

namespace gyre::sqlite {

void FunctionCall::answer(const Value& value) const {
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    sqlite3_result_int64(context, *integer);
  } else if (const auto* real = std::get_if<double>(&value)) {
    sqlite3_result_double(context, *real);
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    sqlite3_result_text64(context, non_null(*text), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  } else if (const auto* blob = std::get_if<Bytes>(&value)) {
    sqlite3_result_blob64(context, non_null(as_text(*blob)), blob->size(), SQLITE_TRANSIENT);
  } else {
    sqlite3_result_null(context);
  }
}

struct UserFunction {
  template <Phase kPhase>
  static void call(sqlite3_context* context, int count, sqlite3_value** arguments) {
    const auto& self = *static_cast<UserFunction*>(sqlite3_user_data(context));
    Connection& connection = self.connection;
    FunctionCall call{
        context, {arguments, static_cast<size_t>(count)}, self.id, self.big_integers, kPhase};
    if constexpr (kPhase != Phase::kScalar) {
      // SQLite zeroes this for each new aggregate, so slots count from 1.
      auto* slot = static_cast<int*>(sqlite3_aggregate_context(context, sizeof(int)));
      if (!slot) return sqlite3_result_error_nomem(context);
      call.is_new = *slot == 0;
      if (call.is_new) *slot = take_slot(connection);
      call.slot = *slot;
    }
    if (connection.host_) connection.host_->call(call);
    if constexpr (kPhase == Phase::kFinal) connection.free_slots_.push_back(call.slot);
  }

  template <Phase kPhase>
  static void ask(sqlite3_context* context) {
    call<kPhase>(context, 0, nullptr);
  }

  static int take_slot(Connection& connection) {
    if (connection.free_slots_.empty()) return ++connection.slot_count_;
    const int slot = connection.free_slots_.back();
    connection.free_slots_.pop_back();
    return slot;
  }

  Connection& connection;
  int id;
  bool big_integers;
};

Result<void> Connection::define_function(const std::string& name, int id,
                                         const FunctionOptions& options) {
  if (options.argument_count < -1) return failure(SQLITE_MISUSE);
  const int flags = SQLITE_UTF8 | (options.deterministic ? SQLITE_DETERMINISTIC : 0) |
                    (options.direct_only ? SQLITE_DIRECTONLY : 0);
  // SQLite calls `destroy` if it fails, too.
  auto* function = new UserFunction(*this, id, options.big_integers);
  const auto destroy = [](void* data) { delete static_cast<UserFunction*>(data); };
  if (!options.is_aggregate) {
    return check(
        sqlite3_create_function_v2(database_, name.c_str(), options.argument_count, flags, function,
                                   UserFunction::call<Phase::kScalar>, nullptr, nullptr, destroy),
        database_);
  }
  return check(sqlite3_create_window_function(
                   database_, name.c_str(), options.argument_count, flags, function,
                   UserFunction::call<Phase::kStep>, UserFunction::ask<Phase::kFinal>,
                   options.is_window ? UserFunction::ask<Phase::kValue> : nullptr,
                   options.is_window ? UserFunction::call<Phase::kInverse> : nullptr, destroy),
               database_);
}

namespace {

// Changes the case of the 26 letters from `kFirst` on.
template <char kFirst>
void change_case(sqlite3_context* context, int, sqlite3_value** arguments) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(*arguments));
  if (!text) return;
  std::string changed(text, sqlite3_value_bytes(*arguments));
  for (char& letter : changed) {
    if (letter >= kFirst && letter < kFirst + 26) letter ^= 'a' ^ 'A';
  }
  sqlite3_result_text64(context, changed.data(), changed.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

}  // namespace

// The library was built with ICU, whose lower(), upper() and LIKE know every alphabet. SQLite's own
// know ASCII alone, so an index on lower(name) that another program wrote would not match its rows.
// ICU's LIKE also never uses an index.
Result<void> Connection::use_plain_text_functions() {
  for (const int encoding : {SQLITE_UTF8, SQLITE_UTF16}) {
    const int flags = encoding | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    for (const auto& [name, function] :
         {std::pair("lower", &change_case<'A'>), std::pair("upper", &change_case<'a'>)}) {
      GYRE_TRY(check(
          sqlite3_create_function(database_, name, 1, flags, nullptr, function, nullptr, nullptr),
          database_));
    }
  }
  // This registers SQLite's own LIKE again, whichever way it is set.
  return execute("PRAGMA case_sensitive_like = OFF");
}

}  // namespace gyre::sqlite
