#ifndef __clang__
// GCC loses track of which half of a moved std::expected is in use.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "bindings/sqlite/script_host.h"
#include "runtime/pooled.h"
#include "sqlite/backup.h"
#include "sqlite/session.h"

namespace gyre {

template <>
constexpr auto engine::kFields<sqlite::Options> =
    std::tuple{field("readOnly", &sqlite::Options::read_only),
               field("enableForeignKeyConstraints", &sqlite::Options::foreign_keys),
               field("enableDoubleQuotedStringLiterals", &sqlite::Options::double_quoted_strings),
               field("defensive", &sqlite::Options::defensive),
               field("timeout", &sqlite::Options::busy_timeout_ms)};

template <>
constexpr auto engine::kFields<sqlite::FunctionOptions> =
    std::tuple{// -1 for any number.
               field("argumentCount", &sqlite::FunctionOptions::argument_count),
               field("deterministic", &sqlite::FunctionOptions::deterministic),
               field("directOnly", &sqlite::FunctionOptions::direct_only),
               field("useBigIntArguments", &sqlite::FunctionOptions::big_integers),
               field("isAggregate", &sqlite::FunctionOptions::is_aggregate),
               field("isWindow", &sqlite::FunctionOptions::is_window)};

template <>
constexpr auto engine::kFields<sqlite::BackupProgress> =
    std::tuple{field("totalPages", &sqlite::BackupProgress::total_pages),
               field("remainingPages", &sqlite::BackupProgress::remaining_pages),
               field("isDone", &sqlite::BackupProgress::is_done),
               // Another connection holds a lock, so nothing was copied.
               field("isBlocked", &sqlite::BackupProgress::is_blocked)};

namespace bindings {
namespace {

using sqlite::Backup;
using sqlite::Connection;
using sqlite::Session;

// Closes the databases that a program has left open, which moves their logs into their files.
class OpenDatabases final : public runtime::Resource {
 public:
  ~OpenDatabases() override {
    for (const std::weak_ptr<Connection>& weak : connections_) {
      if (const auto connection = weak.lock()) std::ignore = connection->close();
    }
  }

  sqlite::Result<std::shared_ptr<Connection>> open(const Path& path, sqlite::Options options) {
    if (connections_.size() == connections_.capacity())
      std::erase_if(connections_, [](const auto& weak) { return weak.expired(); });
    auto connection = GYRE_TRY(Connection::open(path.bytes, options));
    connections_.push_back(connection);
    return connection;
  }

 private:
  std::vector<std::weak_ptr<Connection>> connections_;
};

std::unique_ptr<OpenDatabases> track() { return std::make_unique<OpenDatabases>(); }

// The binding for a method of Connection that can call the program back.
template <auto kMethod, class... Parameter>
auto calling(v8::Isolate* isolate, Connection& connection, Callbacks callbacks,
             const Parameter&... arguments) {
  return with_callbacks(isolate, connection, callbacks,
                        [&](ScriptHost&) { return (connection.*kMethod)(arguments...); });
}

// The binding for one that only reads or sets a field, which any callback may do.
template <auto kMethod, class... Parameter>
auto plain(Connection& connection, const Parameter&... arguments)
    -> sqlite::Result<decltype((connection.*kMethod)(arguments...))> {
  GYRE_TRY(connection.check_open());
  const Connection::Use use(connection, nullptr);
  return (connection.*kMethod)(arguments...);
}

void set_tracing(Connection& connection, bool on) {
  const Connection::Use use(connection, nullptr);
  if (connection.get()) connection.set_tracing(on);
}

sqlite::Result<std::shared_ptr<Session>> create_session(
    const std::shared_ptr<Connection>& connection, const std::string& schema,
    const std::optional<std::string>& table) {
  GYRE_TRY(connection->check_usable());
  const Connection::Use use(*connection, nullptr);
  return Session::create(connection, schema, table);
}

sqlite::Result<ByteBuffer> session_changes(v8::Isolate* isolate, Session& session,
                                           Callbacks callbacks, bool as_patchset) {
  return with_callbacks(isolate, session.connection(), callbacks,
                        [&](ScriptHost&) { return session.changes(as_patchset); });
}

sqlite::Result<std::shared_ptr<Backup>> start_backup(const std::shared_ptr<Connection>& connection,
                                                     const std::string& source, const Path& path,
                                                     const std::string& target) {
  GYRE_TRY(connection->check_usable());
  const Connection::Use use(*connection, nullptr);
  return Backup::start(connection, source, path.bytes, target);
}

using Text = std::string;

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Connection>>("Connection"),
    engine::type<std::shared_ptr<Session>>("Session"),
    engine::type<std::shared_ptr<Backup>>("Backup"),
    engine::type<sqlite::Options>("Options"),
    engine::type<sqlite::FunctionOptions>("FunctionOptions"),
    engine::enumeration<Hook>("Hook"),
    engine::enumeration<sqlite::Phase>("Phase"),
    // Gets a Hook or the id of an SQL function, and then the arguments. An aggregate's start with
    // (phase, slot, isNew): its state is kept in that slot, and has yet to be made if `isNew`.
    engine::alias("Callbacks: (id: number, ...args: never[]) => unknown"),

    // Closing this resource closes every database that was opened through it.
    engine::function<track>("trackDatabases()"),
    engine::function<&OpenDatabases::open>("open(tracker, path, options)"),
    engine::function<&Connection::close>("close(connection)"),
    engine::function<calling<&Connection::execute, Text>>(
        "execute(connection, callbacks: Callbacks, sql)"),
    engine::function<plain<&Connection::in_transaction>>("inTransaction(connection)"),
    engine::function<plain<&Connection::location, Text>>("location(connection, schema)"),
    // Returns the limit as it was. A negative value leaves it.
    engine::function<plain<&Connection::limit, int, int>>("limit(connection, category, value)"),
    engine::function<set_tracing>("setTracing(connection, on)"),
    engine::function<calling<&Connection::set_defensive, bool>>(
        "setDefensive(connection, callbacks: Callbacks, on)"),
    engine::function<calling<&Connection::set_authorizing, bool>>(
        "setAuthorizing(connection, callbacks: Callbacks, on)"),
    engine::function<calling<&Connection::allow_extensions, bool>>(
        "allowExtensions(connection, callbacks: Callbacks, on)"),
    engine::function<calling<&Connection::load_extension, Text, std::optional<Text>>>(
        "loadExtension(connection, callbacks: Callbacks, path, entryPoint)"),
    engine::function<calling<&Connection::define_function, Text, int, sqlite::FunctionOptions>>(
        "defineFunction(connection, callbacks: Callbacks, name, id, options)"),
    engine::function<calling<&Connection::serialize, Text>>(
        "serialize(connection, callbacks: Callbacks, schema)"),
    engine::function<calling<&Connection::deserialize, Text, Bytes>>(
        "deserialize(connection, callbacks: Callbacks, schema, bytes)"),
    // False if a conflict made it abort.
    engine::function<calling<&Connection::apply_changeset, Bytes>>(
        "applyChangeset(connection, callbacks: Callbacks, changeset)"),

    engine::function<create_session>("createSession(connection, schema, table)"),
    engine::function<session_changes>("sessionChanges(session, callbacks: Callbacks, asPatchset)"),
    engine::function<&Session::is_open>("isSessionOpen(session)"),
    engine::function<&Session::close>("closeSession(session)"),

    engine::function<start_backup>("startBackup(connection, source, path, target)"),
    runtime::pooled<&Backup::step>("stepBackup(backup, pages)"),
    engine::function<&Backup::cancel>("cancelBackup(backup)"),
};
const engine::Binding kBinding("sqlite", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
