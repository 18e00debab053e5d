// The build step that packs compiled JavaScript into an image. Usage: make-image OUTPUT FOLDER...

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "engine/platform.h"
#include "engine/time_zones.h"
#include "inspector/context_id.h"
#include "runtime/snapshot.h"

namespace {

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
  const auto sources = read_sources(std::span(argv, argc).subspan(2));
  gyre::engine::Image image;
  for (const auto& [id, source] : sources) image.modules()[id].source = source;

  const auto serialized = gyre::runtime::complete_image(image, gyre::inspector::reserve_context_id);
  if (!serialized) {
    std::fprintf(stderr, "%s\n", serialized.error().message.c_str());
    return 1;
  }
  return (std::ofstream(argv[1], std::ios::binary) << serialized->text()).flush() ? 0 : 1;
}
