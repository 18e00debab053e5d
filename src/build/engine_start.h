#pragma once

#include <filesystem>

#include "elf_file.h"

namespace gyre::build {

// Takes out of V8's library the work that it would do in vain at every start. `folder` has the
// libraries that it needs.
void shorten_start(ElfFile& engine, const std::filesystem::path& folder);

}  // namespace gyre::build
