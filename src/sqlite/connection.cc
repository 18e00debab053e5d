#include "sqlite/connection.h"

namespace gyre::sqlite {

Result<std::shared_ptr<Connection>> Connection::open(const std::string& path,
                                                     const Options& options) {
  // The statistics put a process-wide lock around every allocation.
  static std::once_flag configured;
  std::call_once(configured, [] { sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); });

  const int access =
      options.read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  auto connection = std::make_shared<Connection>();
  sqlite3*& database = connection->database_;
  const int status = sqlite3_open_v2(path.c_str(), &database,
                                     access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  GYRE_TRY(check(status, database));
  GYRE_TRY(connection->configure(SQLITE_DBCONFIG_ENABLE_FKEY, options.foreign_keys));
  GYRE_TRY(connection->configure(SQLITE_DBCONFIG_DQS_DML, options.double_quoted_strings));
  GYRE_TRY(connection->configure(SQLITE_DBCONFIG_DQS_DDL, options.double_quoted_strings));
  GYRE_TRY(connection->set_defensive(options.defensive));
  sqlite3_busy_timeout(database, options.busy_timeout_ms);

  // The library was built with other defaults than SQLite's own. The first lets SQL pass a pointer,
  // and the second would let an expression overflow the stack.
  GYRE_TRY(connection->configure(SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, false));
  connection->limit(SQLITE_LIMIT_EXPR_DEPTH, 1000);
  GYRE_TRY(connection->use_plain_text_functions());
  return connection;
}

Connection::~Connection() { sqlite3_close_v2(database_); }

Result<void> Connection::close() {
  GYRE_TRY(check_open());
  if (is_in_use()) return invalid_state("database cannot be closed while in a callback");
  const Use use(*this, nullptr);
  for (Dependent* dependent : dependents_) dependent->end();
  traces_.clear();
  return check(sqlite3_close_v2(std::exchange(database_, nullptr)), nullptr);
}

Result<void> Connection::configure(int setting, bool on) {
  return check(sqlite3_db_config(database_, setting, int{on}, nullptr), database_);
}

Result<void> Connection::execute(const std::string& sql) {
  return check(sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr), database_);
}

std::optional<std::string> Connection::location(const std::string& schema) const {
  const char* path = sqlite3_db_filename(database_, schema.c_str());
  if (!path || !*path) return std::nullopt;
  return path;
}

Result<void> Connection::allow_extensions(bool on) {
  return check(sqlite3_enable_load_extension(database_, on), database_);
}

Result<void> Connection::load_extension(const std::string& path,
                                        const std::optional<std::string>& entry) {
  char* message = nullptr;
  const int status =
      sqlite3_load_extension(database_, path.c_str(), entry ? entry->c_str() : nullptr, &message);
  const Allocation<char> owned(message);
  if (status == SQLITE_OK) return {};
  return fail("ERR_LOAD_SQLITE_EXTENSION", message ? message : sqlite3_errstr(status));
}

Result<ByteBuffer> Connection::serialize(const std::string& schema) {
  sqlite3_int64 size = -1;
  const Allocation<uint8_t> bytes(sqlite3_serialize(database_, schema.c_str(), &size, 0));
  if (bytes || size == 0) return ByteBuffer(Bytes(bytes.get(), size));
  if (size > 0) return failure(SQLITE_NOMEM);
  if (sqlite3_txn_state(database_, schema.c_str()) < 0)
    return failure(SQLITE_ERROR, ("unknown database " + schema).c_str());
  return failure(std::max(sqlite3_errcode(database_), SQLITE_ERROR), database_);
}

Result<void> Connection::deserialize(const std::string& schema, Bytes bytes) {
  if (depth_ > 1) return invalid_state("database cannot be deserialized while in a callback");
  if (sqlite3_txn_state(database_, schema.c_str()) < 0)
    return failure(SQLITE_ERROR, ("unknown database " + schema).c_str());
  // Before anything below can call a script, which could detach the bytes.
  Allocation<uint8_t> copy(static_cast<uint8_t*>(sqlite3_malloc64(bytes.size())));
  if (!copy) return failure(SQLITE_NOMEM);
  std::ranges::copy(bytes, copy.get());
  {
    const Use without_callbacks(*this, nullptr);
    for (Dependent* dependent : dependents_) {
      if (dependent->kind_ != Dependent::Kind::kSession) dependent->end();
    }
  }
  const auto size = std::ssize(bytes);
  return check(sqlite3_deserialize(database_, schema.c_str(), copy.release(), size, size,
                                   SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE),
               database_);
}

Result<void> Connection::set_authorizing(bool on) {
  const auto ask = [](void* data, int action, const char* first, const char* second,
                      const char* schema, const char* trigger) {
    auto& self = *static_cast<Connection*>(data);
    const Restriction restriction(self, "an authorizer callback");
    // With no host, SQLite is cleaning up after itself.
    return self.host_ ? self.host_->authorize(action, {first, second, schema, trigger}) : SQLITE_OK;
  };
  return check(sqlite3_set_authorizer(database_, on ? +ask : nullptr, this), database_);
}

Result<bool> Connection::apply_changeset(Bytes changeset) {
  if (!std::in_range<int>(changeset.size())) return failure(SQLITE_TOOBIG);
  // A callback could detach the original. SQLite may look a little past the end of a corrupt one.
  constexpr size_t kPadding = 16;
  std::vector<uint8_t> copy(changeset.size() + kPadding);
  std::ranges::copy(changeset, copy.begin());
  const auto filter = [](void* host, const char* table) -> int {
    return static_cast<Host*>(host)->filter(table);
  };
  const auto resolve = [](void* host, int conflict, sqlite3_changeset_iter*) {
    return static_cast<Host*>(host)->resolve(conflict);
  };
  const int status = sqlite3changeset_apply(database_, static_cast<int>(changeset.size()),
                                            copy.data(), filter, resolve, host_);
  if (status != SQLITE_OK && status != SQLITE_ABORT) return failure(status);
  return status == SQLITE_OK;
}

void Connection::set_tracing(bool on) {
  const auto note = [](unsigned, void* data, void* statement, void* nanoseconds) {
    const Allocation<char> sql(sqlite3_expanded_sql(static_cast<sqlite3_stmt*>(statement)));
    if (sql) {
      static_cast<Connection*>(data)->traces_.emplace_back(
          sql.get(), *static_cast<sqlite3_int64*>(nanoseconds));
    }
    return 0;
  };
  sqlite3_trace_v2(database_, on ? SQLITE_TRACE_PROFILE : 0, note, this);
}

void Connection::run_postponed() {
  for (auto& task : std::exchange(postponed_, {})) task();
}

Dependent::Dependent(std::shared_ptr<Connection> connection, Kind kind)
    : connection_(std::move(connection)),
      place_(connection_->dependents_.insert(connection_->dependents_.end(), this)),
      kind_(kind) {}

Dependent::~Dependent() { connection_->dependents_.erase(place_); }

void Dependent::when_idle(std::move_only_function<void()> task) {
  const Connection::Use use(*connection_, nullptr);
  connection_->postponed_.push_back(std::move(task));
}

}  // namespace gyre::sqlite
