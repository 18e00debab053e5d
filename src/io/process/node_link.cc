#include "io/process/node_link.h"

#include <sys/auxv.h>

#include <filesystem>

#include "io/process/self.h"

namespace gyre::io {

bool runs_as_node(const std::string& program) {
  return program == "node" || program.ends_with("/node");
}

Result<std::string> own_path(const std::string& program) {
  // Once, since a relative name means something else after a change of directory.
  static const std::string link = [&]() -> std::string {
    if (!runs_as_node(program)) return "";
    // With no slash, it was found on PATH, and the kernel knows where.
    const auto* executed = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
    std::error_code error;
    const auto named = std::filesystem::absolute(program == "node" ? executed : program, error);
    const auto path = std::filesystem::canonical(named.parent_path(), error) / "node";
    return std::filesystem::equivalent(path, "/proc/self/exe", error) ? path : "";
  }();
  return link.empty() ? executable_path() : link;
}

}  // namespace gyre::io
