#pragma once

#include "sqlite/connection.h"

namespace gyre::sqlite {

struct Column {
  std::optional<std::string> origin;
  std::optional<std::string> schema;
  std::optional<std::string> name;
  std::optional<std::string> table;
  std::optional<std::string> type;
};

struct Changes {
  int64_t count;
  int64_t last_row_id;
};

// A prepared statement. But for the checks, its methods need check_open() and a Connection::Use.
class Statement final : public Dependent {
 public:
  // Compiles the first statement in `sql`.
  static Result<std::shared_ptr<Statement>> prepare(std::shared_ptr<Connection> connection,
                                                    const std::string& sql, bool persistent);
  Statement(std::shared_ptr<Connection> connection, sqlite3_stmt* statement, size_t sql_size)
      : Dependent(std::move(connection), Kind::kStatement),
        statement_(statement),
        parameter_count_(sqlite3_bind_parameter_count(statement)),
        sql_size_(sql_size) {}
  ~Statement();

  bool is_open() const { return statement_ != nullptr; }
  Result<void> check_open() const {
    if (!statement_) [[unlikely]]
      return invalid_state("statement has been finalized");
    return {};
  }
  // Whether it may be run, reset or closed.
  Result<void> check_idle() const {
    if (is_running_) [[unlikely]]
      return invalid_state("statement is already being executed");
    return check_open();
  }
  // Whether it has given a row, and has not finished or been reset since.
  bool is_midway() const { return statement_ && sqlite3_stmt_busy(statement_) != 0; }

  // Ends a run that is midway. What it has changed is committed, which can fail.
  Result<void> reset();
  // Resets it and makes every parameter NULL but the first `count`, which the caller then binds.
  void begin(int count);
  // `index` counts from 1. The value is copied.
  Result<void> bind(int index, const Value& value);
  // True if there is a row. Otherwise the statement has been reset.
  Result<bool> step();
  // Runs it for its effect.
  Result<Changes> run();
  void close();

  int column_count() const { return sqlite3_column_count(statement_); }
  Value column(int index) const { return read(sqlite3_column_value(statement_, index)); }
  // Goes up when SQLite compiles the statement again, which can change its columns.
  int version() const { return earlier_versions_ + counter(SQLITE_STMTSTATUS_REPREPARE); }
  std::vector<std::string_view> column_names() const;
  std::vector<Column> columns() const;
  // With their prefixes. Empty for a "?".
  std::vector<std::string_view> parameter_names() const;
  std::string source() const { return sqlite3_sql(statement_); }
  Result<std::string> expanded_source() const;
  int counter(int which) const { return sqlite3_stmt_status(statement_, which, 0); }
  void reset_counters();

  // An estimate, since asking SQLite takes as long as compiling a short statement.
  size_t external_size() const { return 2048 + 16 * sql_size_; }

 private:
  void end() override { close(); }
  // Calls a function of SQLite's that can call the program's functions.
  int advance(int (*function)(sqlite3_stmt*));

  sqlite3_stmt* statement_;
  int parameter_count_;
  size_t sql_size_;
  int earlier_versions_ = 0;
  bool is_running_ = false;
};

}  // namespace gyre::sqlite
