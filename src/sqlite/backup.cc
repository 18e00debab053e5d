#include "sqlite/backup.h"

namespace gyre::sqlite {

Result<std::shared_ptr<Backup>> Backup::start(std::shared_ptr<Connection> source,
                                              const std::string& source_schema,
                                              const std::string& path,
                                              const std::string& target_schema) {
  auto self = std::make_shared<Backup>(std::move(source));
  sqlite3* target = nullptr;
  const int status = sqlite3_open_v2(
      path.c_str(), &target, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI, nullptr);
  self->target_.reset(target);
  GYRE_TRY(check(status, target));
  self->backup_.reset(sqlite3_backup_init(target, target_schema.c_str(), self->connection().get(),
                                          source_schema.c_str()));
  if (!self->backup_) return failure(sqlite3_errcode(target), target);
  return self;
}

Result<BackupProgress> Backup::step(int pages) {
  const std::scoped_lock lock(mutex());
  if (!backup_) return invalid_state("database was closed or replaced during the backup");
  const int status = sqlite3_backup_step(backup_.get(), pages);
  const BackupProgress progress{
      .total_pages = sqlite3_backup_pagecount(backup_.get()),
      .remaining_pages = sqlite3_backup_remaining(backup_.get()),
      .is_done = status == SQLITE_DONE,
      .is_blocked = (status & 0xff) == SQLITE_BUSY || (status & 0xff) == SQLITE_LOCKED};
  if (status == SQLITE_OK || progress.is_blocked) return progress;
  end();
  if (!progress.is_done) return failure(status);
  return progress;
}

void Backup::cancel() {
  const std::scoped_lock lock(mutex());
  end();
}

void Backup::end() {
  backup_.reset();
  target_.reset();
}

}  // namespace gyre::sqlite
