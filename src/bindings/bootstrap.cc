// Just enough to run a script until the module loader and the file system binding exist.

#include <v8-script.h>

#include <fstream>
#include <sstream>

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

std::string read_text(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void print(const std::string& text) { std::fprintf(stderr, "%s\n", text.c_str()); }

constexpr engine::Export kExports[] = {engine::function<read_text>("readText"),
                                       engine::function<print>("print")};
const engine::Binding kBinding("bootstrap", kExports);

}  // namespace
}  // namespace gyre::bindings
