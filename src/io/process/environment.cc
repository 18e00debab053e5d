#include "io/process/environment.h"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace gyre::io::environment {
namespace {

std::mutex guard;
std::atomic<uint64_t> changes = 1;

}  // namespace

std::optional<std::string> get(const std::string& name) {
  const std::scoped_lock lock(guard);
  const char* value = std::getenv(name.c_str());
  return value ? std::optional<std::string>(value) : std::nullopt;
}

void set(const std::string& name, const std::optional<std::string>& value) {
  const std::scoped_lock lock(guard);
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
  changes++;
}

std::vector<std::string> entries() {
  const std::scoped_lock lock(guard);
  std::vector<std::string> all;
  for (char** entry = environ; entry && *entry; entry++) all.emplace_back(*entry);
  return all;
}

uint64_t revision() { return changes.load(std::memory_order_relaxed); }

}  // namespace gyre::io::environment
