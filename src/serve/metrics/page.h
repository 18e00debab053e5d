#pragma once

// The files of the live page, from the folder page/.

#include <string_view>

#include "base/bytes.h"

namespace gyre::serve {

struct PageFile {
  std::string_view path;
  std::string_view type;
  Bytes contents;
};

// Null if there is none at that path.
const PageFile* find_page_file(std::string_view path);

}  // namespace gyre::serve
