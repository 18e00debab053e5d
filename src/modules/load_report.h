#pragma once

// Under --watch, each gyre process tells the watcher which files it depends on. They find its pipe
// through the environment, so cluster workers and loops report as the first process does.

#include <cstdint>
#include <optional>
#include <string>

namespace gyre::modules {

constexpr const char* kWatcherVariable = "GYRE_WATCHER";

// Tells one version of a file from another. It is all zero if there is no file.
struct Stamp {
  static Stamp of(const std::string& path);
  bool operator==(const Stamp&) const = default;

  uint64_t inode = 0;
  int64_t size = 0;
  int64_t modified_ns = 0;
};

struct LoadReport {
  // Removes a whole report from the front of what was read from the pipe, if there is one.
  static std::optional<LoadReport> take(std::string_view& received);

  Stamp stamp;
  std::string path;
};

// In the watcher: the value of the variable that leads to one of its pipes.
std::string watcher_address(int pipe);

// Before any thread starts. If the watcher is this process's parent, its end is this one's too.
void connect_to_watcher();
bool is_watched();
// Call it before reading the file, so that no change can go unseen. The file may be missing.
void report_load(const std::string& path);

}  // namespace gyre::modules
