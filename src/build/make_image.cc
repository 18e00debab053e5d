// The build step that packs compiled JavaScript into an image. Usage: make-image OUTPUT FOLDER...

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "engine/library.h"
#include "engine/platform.h"
#include "engine/time_zones.h"
#include "inspector/context_id.h"
#include "runtime/snapshot.h"

namespace {

// Makes a module use the originals of the globals that it names. As parameters, all of them would
// be listed in the snapshot once for each module. No line number changes.
void bind_intrinsics(std::string& source) {
  constexpr std::string_view kDirective = "\"use strict\";";
  std::string names;
  for (const std::string_view name : gyre::engine::library_intrinsics()) {
    if (source.contains(name)) names += std::string(name) + ',';
  }
  if (names.empty()) return;
  source.insert(source.starts_with(kDirective) ? kDirective.size() : 0,
                "const{" + names + "}=__intrinsics;");
}

// By module id: the path within its folder, without ".js".
std::map<std::string, std::string> read_sources(std::span<char*> folders) {
  std::map<std::string, std::string> sources;
  for (const char* folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".js") continue;
      std::ostringstream text;
      text << std::ifstream(entry.path()).rdbuf();
      sources[entry.path().lexically_relative(folder).replace_extension()] = std::move(text).str();
    }
  }
  return sources;
}

}  // namespace

int main(int argc, char** argv) {
  gyre::engine::use_current_time_zones();
  gyre::engine::initialize();
  auto sources = read_sources(std::span(argv, argc).subspan(2));
  gyre::engine::Image image;
  for (auto& [id, source] : sources) {
    if (id != "core/library/loader") bind_intrinsics(source);  // It is what collects them.
    image.modules()[id].source = source;
  }

  const auto serialized = gyre::runtime::complete_image(image, gyre::inspector::reserve_context_id);
  if (!serialized) {
    std::fprintf(stderr, "%s\n", serialized.error().message.c_str());
    return 1;
  }
  return (std::ofstream(argv[1], std::ios::binary) << serialized->text()).flush() ? 0 : 1;
}
