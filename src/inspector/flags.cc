#include "inspector/flags.h"

namespace gyre::inspector {

Result<Endpoint> endpoint_from_flags(const runtime::Launch& launch) {
  Endpoint endpoint;
  // The last of these wins, so that a parent can move a child that inherits its flags.
  for (const char* flag : {"--inspect", "--inspect-wait", "--inspect-brk", "--inspect-port"}) {
    const auto given = launch.options.find(flag);
    if (given == launch.options.end()) continue;
    for (const std::string& value : given->second) {
      if (value == "true" || value == "false" || endpoint.update(value)) continue;
      return fail("", given->first + " takes [host:]port, with a port up to 65535. Got: " + value);
    }
  }
  return endpoint;
}

bool publishes_by(const runtime::Launch& launch, std::string_view way) {
  const auto given = launch.options.find("--inspect-publish-uid");
  return given == launch.options.end() || given->second.back().contains(way);
}

bool has_flag(const runtime::Launch& launch, std::string_view name) {
  const auto given = launch.options.find(name);
  return given != launch.options.end() && given->second.back() != "false";
}

}  // namespace gyre::inspector
