#pragma once

#include <map>
#include <set>
#include <string>

#include "base/result.h"

namespace gyre::inspector {

class Agent;

// Counts how often each block of a realm's scripts runs, and writes the counts to files in the
// format of NODE_V8_COVERAGE.
class Coverage {
 public:
  Coverage(Agent& agent, std::string folder);
  Coverage(const Coverage&) = delete;
  ~Coverage();

  void move_to(std::string folder) { folder_ = std::move(folder); }
  // `entry` is JSON for the file's "source-map-cache".
  void add_source_map(std::string url, std::string entry);
  // The script's file begins with a byte order mark that V8 has not seen. Tools lay the offsets
  // over the file, so they must count it.
  void count_dropped_mark(std::string url) { dropped_marks_.insert(std::move(url)); }
  // Writes a new file, and starts counting from 0.
  Result<void> write();

 private:
  class Reader;

  // Returns the result's JSON, or nothing if the command failed.
  std::optional<std::string> ask(std::string_view method, std::string_view parameters = "{}");

  Agent& agent_;
  std::string folder_;
  int session_;
  std::string answer_;
  std::map<std::string, std::string> source_maps_;
  std::set<std::string> dropped_marks_;
  int64_t last_file_time_ = 0;
};

}  // namespace gyre::inspector
