// The build step that declares the bindings to TypeScript. It is linked with them, and asks each
// row of their tables to describe itself.
//
//   declare write ROOT FOLDER   writes the declarations into FOLDER
//   declare check ROOT FOLDER   fails unless FOLDER has exactly those
//
// The declarations are kept in the repository, so that editors work in a clean clone.

#include <cstdio>
#include <fstream>
#include <sstream>

#include "declarations.h"

namespace {

namespace fs = std::filesystem;

std::string read(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return std::move(text).str();
}

void report_difference(const fs::path& path, const std::string& wanted) {
  std::istringstream files[] = {std::istringstream(read(path)), std::istringstream(wanted)};
  std::string has;
  std::string needs;
  int line = 0;
  for (; has == needs && (files[0] || files[1]); line++) {
    if (!std::getline(files[0], has)) has.clear();
    if (!std::getline(files[1], needs)) needs.clear();
  }
  std::fprintf(stderr, "%s:%d: differs from its binding\n  declared: %s\n  binding:  %s\n",
               path.c_str(), line, has.c_str(), needs.c_str());
}

bool run(bool writing, const fs::path& root, const fs::path& folder) {
  auto files = gyre::declare::declarations(gyre::declare::Comments(root));
  // A file that no binding accounts for is wanted empty.
  for (const auto& entry : fs::directory_iterator(folder))
    files.try_emplace(entry.path().filename());

  bool in_step = true;
  for (const auto& [name, text] : files) {
    const fs::path path = folder / name;
    if (read(path) == text) continue;
    if (!writing) {
      report_difference(path, text);
      in_step = false;
    } else if (text.empty()) {
      fs::remove(path);
    } else if (!(std::ofstream(path) << text).flush()) {
      throw std::runtime_error("cannot write " + path.string());
    }
  }
  if (!in_step) std::fputs("Run `make declarations`.\n", stderr);
  return in_step;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view verb = argc == 4 ? argv[1] : "";
  if (verb != "write" && verb != "check")
    throw std::runtime_error("Usage: declare write|check ROOT FOLDER");
  return run(verb == "write", argv[2], argv[3]) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
