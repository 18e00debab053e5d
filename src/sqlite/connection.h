#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "sqlite/host.h"

namespace gyre::sqlite {

struct Options {
  bool read_only = false;
  bool foreign_keys = true;
  bool double_quoted_strings = false;
  bool defensive = true;
  int busy_timeout_ms = 0;
};

struct FunctionOptions {
  int argument_count = 0;  // -1 for any number.
  bool deterministic = false;
  bool direct_only = false;
  bool big_integers = false;
  bool is_aggregate = false;
  bool is_window = false;
};

// A statement that has finished.
struct Trace {
  std::string sql;
  int64_t nanoseconds;
};

class Dependent;

// An open database. It belongs to one thread, but a backup reads it from another. SQLite's own
// mutex would be taken for every column, so that is off, and each whole call takes `mutex_`.
class Connection {
 public:
  static Result<std::shared_ptr<Connection>> open(const std::string& path, const Options& options);
  Connection(const Connection&) = delete;
  Connection() = default;
  ~Connection();

  // Held around every call of SQLite on a connection or its dependents, after check_usable().
  class Use {
   public:
    Use(Connection& connection, Host* host)
        : connection_(connection),
          lock_(connection.mutex_),
          outer_(std::exchange(connection.host_, host)) {
      connection.depth_++;
    }
    Use(const Use&) = delete;
    ~Use() {
      connection_.host_ = outer_;
      if (--connection_.depth_ == 0 && !connection_.postponed_.empty()) connection_.run_postponed();
    }

   private:
    Connection& connection_;
    std::scoped_lock<std::recursive_mutex> lock_;
    Host* outer_;
  };

  // While this lives, SQLite is in a state in which a callback may not use the connection.
  class Restriction {
   public:
    Restriction(Connection& connection, const char* callback)
        : place_(connection.restricted_by_), outer_(std::exchange(place_, callback)) {}
    Restriction(const Restriction&) = delete;
    ~Restriction() { place_ = outer_; }

   private:
    const char*& place_;
    const char* outer_;
  };

  Result<void> check_open() const {
    if (!database_) [[unlikely]]
      return invalid_state("database is not open");
    return {};
  }
  Result<void> check_usable() const {
    if (restricted_by_) [[unlikely]]
      return invalid_state(std::string("database cannot be accessed from ") + restricted_by_);
    return check_open();
  }
  // Outside a Use, this says whether the caller is one of SQLite's callbacks.
  bool is_in_use() const { return depth_ > 0; }
  sqlite3* get() const { return database_; }

  // Not within a Use. Ends every statement, session and backup too.
  Result<void> close();

  Result<void> execute(const std::string& sql);
  bool in_transaction() const { return sqlite3_get_autocommit(database_) == 0; }
  // Nothing for a database in memory.
  std::optional<std::string> location(const std::string& schema) const;
  // Returns the limit as it was. A negative `value` leaves it.
  int limit(int category, int value) { return sqlite3_limit(database_, category, value); }
  Result<void> set_defensive(bool on) { return configure(SQLITE_DBCONFIG_DEFENSIVE, on); }
  Result<void> allow_extensions(bool on);
  Result<void> load_extension(const std::string& path, const std::optional<std::string>& entry);
  Result<ByteBuffer> serialize(const std::string& schema);
  // Ends every statement first.
  Result<void> deserialize(const std::string& schema, Bytes bytes);

  // These make SQLite call the Host.
  Result<void> define_function(const std::string& name, int id, const FunctionOptions& options);
  Result<void> set_authorizing(bool on);
  // False if the host chose to abort.
  Result<bool> apply_changeset(Bytes changeset);

  // SQLite reports a statement from deep inside others, where no script could safely run, so the
  // reports wait here.
  void set_tracing(bool on);
  std::vector<Trace>& traces() { return traces_; }

 private:
  friend Dependent;
  friend struct UserFunction;

  Result<void> configure(int setting, bool on);
  Result<void> use_plain_text_functions();
  void run_postponed();

  sqlite3* database_ = nullptr;
  std::recursive_mutex mutex_;
  Host* host_ = nullptr;
  int depth_ = 0;
  const char* restricted_by_ = nullptr;
  std::list<Dependent*> dependents_;
  std::vector<std::move_only_function<void()>> postponed_;
  std::vector<Trace> traces_;
  std::vector<int> free_slots_;
  int slot_count_ = 0;
};

// A statement, session or backup. It keeps its connection alive, and ends when that is closed.
class Dependent {
 public:
  enum class Kind : uint8_t { kStatement, kSession, kBackup };

  Dependent(const Dependent&) = delete;
  Connection& connection() const { return *connection_; }

 protected:
  Dependent(std::shared_ptr<Connection> connection, Kind kind);
  ~Dependent();

  // Frees SQLite's object. The connection is locked.
  virtual void end() = 0;
  // For a destructor, which the garbage collector may run inside a callback: `task` waits until
  // SQLite has returned.
  void when_idle(std::move_only_function<void()> task);
  std::recursive_mutex& mutex() const { return connection_->mutex_; }

 private:
  friend Connection;

  std::shared_ptr<Connection> connection_;
  std::list<Dependent*>::iterator place_;
  Kind kind_;
};

}  // namespace gyre::sqlite
