#pragma once

#include "sqlite/connection.h"

namespace gyre::sqlite {

// Records the changes that are made to a database.
class Session final : public Dependent {
 public:
  // Within a Use. With no `table`, it watches all.
  static Result<std::shared_ptr<Session>> create(std::shared_ptr<Connection> connection,
                                                 const std::string& schema,
                                                 const std::optional<std::string>& table);
  explicit Session(std::shared_ptr<Connection> connection)
      : Dependent(std::move(connection), Kind::kSession) {}
  ~Session();

  bool is_open() const { return session_ != nullptr; }
  // Within a Use. A patchset is shorter, and leaves the old values out.
  Result<ByteBuffer> changes(bool as_patchset);
  // Not within a Use.
  Result<void> close();

 private:
  Result<void> check_open() const;
  void end() override;

  sqlite3_session* session_ = nullptr;
};

}  // namespace gyre::sqlite
