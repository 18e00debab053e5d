#pragma once

// The messages of the DevTools protocol, as far as gyre's own domains need them.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace gyre::inspector {

struct Command {
  // Nothing if it is not a command.
  static std::optional<Command> parse(std::string_view json);

  std::string_view domain() const { return std::string_view(method).substr(0, method.find('.')); }
  // A parameter that is missing, or of another type, is empty or false.
  std::string text(const std::string& name) const;
  bool flag(const std::string& name) const;

  int64_t id = 0;
  std::string method;
  std::string session;  // Of a worker that the command is for.

 private:
  std::map<std::string, std::string> texts_;
  std::map<std::string, bool> flags_;
};

// `result` and `parameters` are JSON.
std::string success(const Command& command, std::string_view result = "{}");
std::string failure(const Command& command, std::string_view reason);
std::string unknown_method(const Command& command);
std::string notification(std::string_view method, std::string_view parameters = "{}");

}  // namespace gyre::inspector
