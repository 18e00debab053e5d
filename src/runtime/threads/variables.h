#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gyre::runtime {

// A realm's environment variables: the process's own, or a table that it has in their place. Copies
// share them, across threads too.
class Variables {
 public:
  Variables() = default;
  // Each entry is "NAME=value".
  explicit Variables(const std::vector<std::string>& entries);

  bool belongs_to_process() const { return !table_; }
  // These are as in io/process/environment.h.
  std::optional<std::string> get(const std::string& name) const;
  void set(const std::string& name, const std::optional<std::string>& value);
  std::vector<std::string> entries() const;
  uint64_t revision() const;

 private:
  struct Table;
  std::shared_ptr<Table> table_;
};

}  // namespace gyre::runtime
