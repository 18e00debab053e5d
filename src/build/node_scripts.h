#pragma once

#include "elf_file.h"

namespace gyre::build {

// Cuts the text of Node's JavaScript, 11 MB, out of V8's library. No address changes. Only a static
// constructor refers to that text, and shorten_start() must have removed it. Call this last, since
// the file's tables move.
void cut_node_scripts(ElfFile& engine);

}  // namespace gyre::build
