#include "io/files/metadata.h"

#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "io/files/call.h"

namespace gyre::io::files {
namespace {

Result<std::optional<uv_stat_t>> status_of(decltype(uv_fs_stat) call, const char* syscall,
                                           const Path& path, bool may_be_missing) {
  UvRequest request;
  const int status = call(nullptr, &request, path.c_str(), nullptr);
  if (may_be_missing && (status == UV_ENOENT || status == UV_ENOTDIR)) return std::nullopt;
  GYRE_TRY(request.outcome(syscall, path));
  return request.statbuf;
}

}  // namespace

Result<std::optional<uv_stat_t>> stat(const Path& path, bool may_be_missing) {
  return status_of(uv_fs_stat, "stat", path, may_be_missing);
}

Result<std::optional<uv_stat_t>> lstat(const Path& path, bool may_be_missing) {
  return status_of(uv_fs_lstat, "lstat", path, may_be_missing);
}

Result<uv_stat_t> fstat(int fd) {
  UvRequest request;
  uv_fs_fstat(nullptr, &request, fd, nullptr);
  GYRE_TRY(request.outcome("fstat"));
  return request.statbuf;
}

Result<Volume> statfs(const Path& path) {
  struct statfs volume{};
  GYRE_TRY(outcome(::statfs(path.c_str(), &volume), "statfs", path));
  return Volume{.type = static_cast<uint64_t>(volume.f_type),
                .block_size = static_cast<uint64_t>(volume.f_bsize),
                .fragment_size = static_cast<uint64_t>(volume.f_frsize),
                .blocks = volume.f_blocks,
                .free_blocks = volume.f_bfree,
                .available_blocks = volume.f_bavail,
                .files = volume.f_files,
                .free_files = volume.f_ffree};
}

bool exists(const Path& path) { return ::access(path.c_str(), F_OK) == 0; }

Result<void> access(const Path& path, int mode) {
  return outcome(::access(path.c_str(), mode), "access", path);
}

Result<void> chmod(const Path& path, mode_t mode) {
  return outcome(::chmod(path.c_str(), mode), "chmod", path);
}

Result<void> fchmod(int fd, mode_t mode) { return outcome(::fchmod(fd, mode), "fchmod"); }

Result<void> chown(const Path& path, int64_t user, int64_t group) {
  return outcome(::chown(path.c_str(), user, group), "chown", path);
}

Result<void> lchown(const Path& path, int64_t user, int64_t group) {
  return outcome(::lchown(path.c_str(), user, group), "lchown", path);
}

Result<void> fchown(int fd, int64_t user, int64_t group) {
  return outcome(::fchown(fd, user, group), "fchown");
}

Result<void> utimes(const Path& path, double accessed, double modified) {
  UvRequest request;
  uv_fs_utime(nullptr, &request, path.c_str(), accessed, modified, nullptr);
  return request.outcome("utime", path);
}

Result<void> lutimes(const Path& path, double accessed, double modified) {
  UvRequest request;
  uv_fs_lutime(nullptr, &request, path.c_str(), accessed, modified, nullptr);
  return request.outcome("lutime", path);
}

Result<void> futimes(int fd, double accessed, double modified) {
  UvRequest request;
  uv_fs_futime(nullptr, &request, fd, accessed, modified, nullptr);
  return request.outcome("futime");
}

}  // namespace gyre::io::files
