#include "modules/load_report.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "modules/paths.h"

namespace gyre::modules {
namespace {

int watcher_pipe = -1;

std::string descriptor_path(pid_t pid, int fd) {
  return "/proc/" + std::to_string(pid) + "/fd/" + std::to_string(fd);
}

}  // namespace

Stamp Stamp::of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  if (!S_ISREG(status.st_mode)) return {status.st_ino};
  return {status.st_ino, status.st_size,
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

// A report is the bytes of the stamp, the path, and a NUL.
std::optional<LoadReport> LoadReport::take(std::string_view& received) {
  const size_t end = received.find('\0', sizeof(Stamp));
  if (end == std::string_view::npos) return std::nullopt;
  LoadReport report{.path = join_path("/", received.substr(0, end).substr(sizeof(Stamp)))};
  std::memcpy(&report.stamp, received.data(), sizeof(Stamp));
  received.remove_prefix(end + 1);
  return report;
}

std::string watcher_address(int pipe) {
  const uint64_t inode = Stamp::of(descriptor_path(::getpid(), pipe)).inode;
  return std::to_string(::getpid()) + ' ' + std::to_string(pipe) + ' ' + std::to_string(inode);
}

void connect_to_watcher() {
  const char* address = ::secure_getenv(kWatcherVariable);
  pid_t pid = 0;
  int fd = 0;
  uint64_t inode = 0;
  if (!address || !(std::istringstream(address) >> pid >> fd >> inode)) return;
  // A daemon may outlive its watcher, whose numbers then mean some other file.
  const std::string path = descriptor_path(pid, fd);
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode) || status.st_ino != inode) {
    return;
  }
  watcher_pipe = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (pid == ::getppid()) ::prctl(PR_SET_PDEATHSIG, SIGTERM);
}

bool is_watched() { return watcher_pipe >= 0; }

void report_load(const std::string& path) {
  if (!is_watched() || path.contains('\0')) return;
  const Stamp stamp = Stamp::of(path);
  std::error_code no_working_folder;
  std::string report(reinterpret_cast<const char*>(&stamp), sizeof stamp);
  report.append(std::filesystem::absolute(path, no_working_folder).native()).push_back('\0');
  // A longer write could be mixed with another process's.
  if (no_working_folder || report.size() > PIPE_BUF) return;
  TEMP_FAILURE_RETRY(::write(watcher_pipe, report.data(), report.size()));
}

}  // namespace gyre::modules
