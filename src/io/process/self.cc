#include "io/process/self.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>

#include "io/error.h"
#include "io/send_list.h"

namespace gyre::io {

namespace {

Result<std::string> read_path(int (*read)(char*, size_t*), const char* syscall) {
  std::array<char, PATH_MAX + 1> path;
  size_t size = path.size();
  if (const int status = read(path.data(), &size)) return system_error(status, syscall);
  return std::string(path.data(), size);
}

// Reading the mask means setting it, which other threads see, so that is done only once. A file
// that one of them makes meanwhile is private, not public.
std::atomic<mode_t>& known_mask() {
  static std::atomic<mode_t> known = [] {
    const mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    return mask;
  }();
  return known;
}

}  // namespace

Result<std::string> executable_path() { return read_path(uv_exepath, "uv_exepath"); }

Result<std::string> working_directory() {
  Result<std::string> path = read_path(uv_cwd, "uv_cwd");
  if (!path && path.error().number == -ENOENT) {
    path.error().message =
        "ENOENT: process.cwd failed with error no such file or directory, the current working "
        "directory was likely removed without changing the working directory, uv_cwd";
  }
  return path;
}

Result<void> change_directory(const Path& path) {
  if (chdir(path.c_str()) == 0) return {};
  const int number = errno;
  return system_error(number, "chdir", working_directory().value_or(""), path.bytes);
}

std::pair<int64_t, int64_t> cpu_usage(bool thread_only) {
  rusage used{};
  getrusage(thread_only ? RUSAGE_THREAD : RUSAGE_SELF, &used);
  const auto microseconds = [](timeval time) { return time.tv_sec * 1'000'000 + time.tv_usec; };
  return {microseconds(used.ru_utime), microseconds(used.ru_stime)};
}

mode_t file_mode_mask() { return known_mask(); }

mode_t set_file_mode_mask(mode_t mask) {
  known_mask() = mask & ACCESSPERMS;
  return umask(mask);
}

Result<size_t> resident_bytes() {
  size_t size = 0;
  if (const int status = uv_resident_set_memory(&size))
    return system_error(status, "uv_resident_set_memory");
  return size;
}

std::string process_title() {
  std::string title(256, '\0');
  while (uv_get_process_title(title.data(), title.size()) == UV_ENOBUFS &&
         title.size() < INT_MAX / 1024)
    title.resize(title.size() * 2);
  title.resize(title.find('\0'));
  return title;
}

void set_process_title(const std::string& title) { uv_set_process_title(title.c_str()); }

std::vector<char*> c_strings(const std::vector<Path>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const Path& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Result<void> replace_process(const Path& file, const std::vector<Path>& arguments,
                             const std::vector<Path>& environment) {
  SendList::send_held();
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) fcntl(fd, F_SETFD, 0);
  execve(file.c_str(), c_strings(arguments).data(), c_strings(environment).data());
  return system_error(errno, "execve", file.bytes);
}

}  // namespace gyre::io
