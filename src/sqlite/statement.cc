#include "sqlite/statement.h"

namespace gyre::sqlite {
namespace {

// The counters of sqlite3_stmt_status() that count up.
constexpr int kFirstCounter = SQLITE_STMTSTATUS_FULLSCAN_STEP;
constexpr int kLastCounter = SQLITE_STMTSTATUS_FILTER_HIT;

std::optional<std::string> if_any(const char* text) {
  return text ? std::optional<std::string>(text) : std::nullopt;
}

}  // namespace

Result<std::shared_ptr<Statement>> Statement::prepare(std::shared_ptr<Connection> connection,
                                                      const std::string& sql, bool persistent) {
  sqlite3_stmt* statement = nullptr;
  const int status =
      sqlite3_prepare_v3(connection->get(), sql.c_str(), -1,
                         persistent ? SQLITE_PREPARE_PERSISTENT : 0, &statement, nullptr);
  GYRE_TRY(check(status, connection->get()));
  if (!statement)
    return fail_type("ERR_INVALID_ARG_VALUE", "The SQL query contains no statements.");
  return std::make_shared<Statement>(std::move(connection), statement, sql.size());
}

Statement::~Statement() {
  if (!statement_) return;
  const Connection::Use use(connection(), nullptr);
  if (!is_midway()) {
    close();
  } else {
    when_idle([statement = statement_] { sqlite3_finalize(statement); });
  }
}

void Statement::close() { sqlite3_finalize(std::exchange(statement_, nullptr)); }

int Statement::advance(int (*function)(sqlite3_stmt*)) {
  is_running_ = true;
  const int status = function(statement_);
  is_running_ = false;
  return status;
}

Result<void> Statement::reset() { return check(advance(sqlite3_reset), connection().get()); }

void Statement::begin(int count) {
  if (is_midway()) advance(sqlite3_reset);
  if (count < parameter_count_) sqlite3_clear_bindings(statement_);
}

Result<void> Statement::bind(int index, const Value& value) {
  int status = SQLITE_OK;
  if (const auto* real = std::get_if<double>(&value)) {
    status = sqlite3_bind_double(statement_, index, *real);
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    status = sqlite3_bind_text64(statement_, index, non_null(*text), text->size(), SQLITE_TRANSIENT,
                                 SQLITE_UTF8);
  } else if (const auto* integer = std::get_if<int64_t>(&value)) {
    status = sqlite3_bind_int64(statement_, index, *integer);
  } else if (const auto* blob = std::get_if<Bytes>(&value)) {
    status = sqlite3_bind_blob64(statement_, index, non_null(as_text(*blob)), blob->size(),
                                 SQLITE_TRANSIENT);
  } else {
    status = sqlite3_bind_null(statement_, index);
  }
  return check(status, connection().get());
}

Result<bool> Statement::step() {
  const int status = advance(sqlite3_step);
  if (status == SQLITE_ROW) return true;
  Result<bool> result = false;
  if (status != SQLITE_DONE) result = failure(status, connection().get());
  advance(sqlite3_reset);
  return result;
}

Result<Changes> Statement::run() {
  sqlite3* database = connection().get();
  if (GYRE_TRY(step())) GYRE_TRY(reset());
  return Changes{sqlite3_changes64(database), sqlite3_last_insert_rowid(database)};
}

std::vector<std::string_view> Statement::column_names() const {
  std::vector<std::string_view> names(column_count());
  for (int i = 0; i < std::ssize(names); i++) {
    if (const char* name = sqlite3_column_name(statement_, i)) names[i] = name;
  }
  return names;
}

std::vector<Column> Statement::columns() const {
  std::vector<Column> columns(column_count());
  for (int i = 0; i < std::ssize(columns); i++) {
    columns[i] = {.origin = if_any(sqlite3_column_origin_name(statement_, i)),
                  .schema = if_any(sqlite3_column_database_name(statement_, i)),
                  .name = if_any(sqlite3_column_name(statement_, i)),
                  .table = if_any(sqlite3_column_table_name(statement_, i)),
                  .type = if_any(sqlite3_column_decltype(statement_, i))};
  }
  return columns;
}

std::vector<std::string_view> Statement::parameter_names() const {
  std::vector<std::string_view> names(parameter_count_);
  for (int i = 0; i < parameter_count_; i++) {
    if (const char* name = sqlite3_bind_parameter_name(statement_, i + 1)) names[i] = name;
  }
  return names;
}

Result<std::string> Statement::expanded_source() const {
  const Allocation<char> sql(sqlite3_expanded_sql(statement_));
  if (!sql) return failure(SQLITE_TOOBIG, "Expanded SQL text would exceed configured limits");
  return sql.get();
}

void Statement::reset_counters() {
  earlier_versions_ = version();
  for (int which = kFirstCounter; which <= kLastCounter; which++)
    sqlite3_stmt_status(statement_, which, 1);
}

}  // namespace gyre::sqlite
