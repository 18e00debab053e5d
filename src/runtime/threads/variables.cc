#include "runtime/threads/variables.h"

#include <atomic>
#include <map>

#include "base/guarded.h"
#include "io/process/environment.h"

namespace gyre::runtime {

struct Variables::Table {
  Guarded<std::map<std::string, std::string>> values;
  std::atomic<uint64_t> revision = 1;
};

Variables::Variables(const std::vector<std::string>& entries) : table_(std::make_shared<Table>()) {
  for (const std::string& entry : entries) {
    const size_t equals = entry.find('=');
    if (equals != std::string::npos) set(entry.substr(0, equals), entry.substr(equals + 1));
  }
}

std::optional<std::string> Variables::get(const std::string& name) const {
  if (!table_) return io::environment::get(name);
  const auto values = table_->values.lock();
  const auto found = values->find(name);
  return found == values->end() ? std::nullopt : std::optional(found->second);
}

void Variables::set(const std::string& name, const std::optional<std::string>& value) {
  if (!table_) return io::environment::set(name, value);
  if (name.empty() || name.contains('=')) return;
  const auto values = table_->values.lock();
  if (value) {
    (*values)[name] = *value;
  } else {
    values->erase(name);
  }
  table_->revision++;
}

std::vector<std::string> Variables::entries() const {
  if (!table_) return io::environment::entries();
  const auto values = table_->values.lock();
  std::vector<std::string> all;
  for (const auto& [name, value] : *values) all.push_back(name + '=' + value);
  return all;
}

uint64_t Variables::revision() const {
  return table_ ? table_->revision.load(std::memory_order_relaxed) : io::environment::revision();
}

}  // namespace gyre::runtime
