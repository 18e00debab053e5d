#pragma once

#include "sqlite/connection.h"

namespace gyre::sqlite {

struct BackupProgress {
  int total_pages;
  int remaining_pages;
  bool is_done;
  bool is_blocked;  // Another connection holds a lock, so nothing was copied.
};

// Copies a database to a file, while the source stays in use.
class Backup final : public Dependent {
 public:
  // Within a Use.
  static Result<std::shared_ptr<Backup>> start(std::shared_ptr<Connection> source,
                                               const std::string& source_schema,
                                               const std::string& path,
                                               const std::string& target_schema);
  explicit Backup(std::shared_ptr<Connection> source)
      : Dependent(std::move(source), Kind::kBackup) {}
  ~Backup() { cancel(); }

  // From any thread, with no Use.
  Result<BackupProgress> step(int pages);
  // The target stays as it was, unless the backup is done.
  void cancel();

 private:
  void end() override;

  CPointer<sqlite3, sqlite3_close_v2> target_;
  CPointer<sqlite3_backup, sqlite3_backup_finish> backup_;
};

}  // namespace gyre::sqlite
