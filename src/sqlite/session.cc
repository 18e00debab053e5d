#include "sqlite/session.h"

namespace gyre::sqlite {

Result<std::shared_ptr<Session>> Session::create(std::shared_ptr<Connection> connection,
                                                 const std::string& schema,
                                                 const std::optional<std::string>& table) {
  sqlite3* database = connection->get();
  auto session = std::make_shared<Session>(std::move(connection));
  GYRE_TRY(check(sqlite3session_create(database, schema.c_str(), &session->session_), database));
  GYRE_TRY(
      check(sqlite3session_attach(session->session_, table ? table->c_str() : nullptr), database));
  return session;
}

Session::~Session() {
  if (session_) when_idle([session = session_] { sqlite3session_delete(session); });
}

Result<void> Session::check_open() const {
  GYRE_TRY(connection().check_open());
  if (!session_) return invalid_state("session is not open");
  return {};
}

Result<ByteBuffer> Session::changes(bool as_patchset) {
  GYRE_TRY(check_open());
  // It reads the changed rows, whose generated columns can call the program's functions.
  const Connection::Restriction restriction(connection(), "a callback of a session");
  int size = 0;
  void* bytes = nullptr;
  const int status =
      (as_patchset ? sqlite3session_patchset : sqlite3session_changeset)(session_, &size, &bytes);
  const Allocation<uint8_t> owned(static_cast<uint8_t*>(bytes));
  GYRE_TRY(check(status, connection().get()));
  return ByteBuffer(Bytes(owned.get(), size));
}

Result<void> Session::close() {
  GYRE_TRY(check_open());
  if (connection().is_in_use())
    return invalid_state("session cannot be closed while in a callback");
  const Connection::Use use(connection(), nullptr);
  end();
  return {};
}

void Session::end() {
  if (session_) sqlite3session_delete(std::exchange(session_, nullptr));
}

}  // namespace gyre::sqlite
