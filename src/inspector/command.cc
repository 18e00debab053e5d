#include "inspector/command.h"

#include <simdjson.h>

#include <format>

#include "serve/json.h"

namespace gyre::inspector {
namespace {

std::string answer(const Command& command, std::string_view key, std::string_view json) {
  return std::format(R"({{"id":{},"{}":{}}})", command.id, key, json);
}

std::string error(const Command& command, int code, std::string_view reason) {
  return answer(command, "error",
                std::format(R"({{"code":{},"message":{}}})", code, serve::json_string(reason)));
}

}  // namespace

std::optional<Command> Command::parse(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::object envelope;
  Command command;
  std::string_view string;
  if (parser.parse(json.data(), json.size()).get(envelope) || envelope["id"].get(command.id) ||
      envelope["method"].get(string)) {
    return std::nullopt;
  }
  command.method = string;
  if (!envelope["sessionId"].get(string)) command.session = string;
  simdjson::dom::object parameters;
  if (envelope["params"].get(parameters)) return command;
  for (const auto [name, value] : parameters) {
    if (!value.get(string)) command.texts_.emplace(name, string);
    if (bool flag = false; !value.get(flag)) command.flags_.emplace(name, flag);
  }
  return command;
}

std::string Command::text(const std::string& name) const {
  const auto found = texts_.find(name);
  return found == texts_.end() ? "" : found->second;
}

bool Command::flag(const std::string& name) const {
  const auto found = flags_.find(name);
  return found != flags_.end() && found->second;
}

std::string success(const Command& command, std::string_view result) {
  return answer(command, "result", result);
}

std::string failure(const Command& command, std::string_view reason) {
  return error(command, -32000, reason);
}

std::string unknown_method(const Command& command) {
  return error(command, -32601, "'" + command.method + "' wasn't found");
}

std::string notification(std::string_view method, std::string_view parameters) {
  return std::format(R"({{"method":"{}","params":{}}})", method, parameters);
}

}  // namespace gyre::inspector
