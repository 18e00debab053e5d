#include "io/process/environment.h"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "base/guarded.h"

namespace gyre::io::environment {
namespace {

// The C library holds the variables, and its functions for them are not thread-safe.
struct Environ {
  std::optional<std::string> get(const std::string& name) const {
    const char* value = std::getenv(name.c_str());
    return value ? std::optional<std::string>(value) : std::nullopt;
  }

  void set(const std::string& name, const std::optional<std::string>& value) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }

  std::vector<std::string> entries() const {
    std::vector<std::string> all;
    for (char** entry = environ; entry && *entry; entry++) all.emplace_back(*entry);
    return all;
  }
};

Guarded<Environ> variables;
std::atomic<uint64_t> changes = 1;

}  // namespace

std::optional<std::string> get(const std::string& name) { return variables.lock()->get(name); }

void set(const std::string& name, const std::optional<std::string>& value) {
  variables.lock()->set(name, value);
  changes++;
}

std::vector<std::string> entries() { return variables.lock()->entries(); }

uint64_t revision() { return changes.load(std::memory_order_relaxed); }

}  // namespace gyre::io::environment
