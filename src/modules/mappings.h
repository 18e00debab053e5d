#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gyre::modules {

// The "mappings" of a source map, decoded. Lines and columns count from 0.
class Mappings {
 public:
  struct Entry {
    int32_t line = 0;
    int32_t column = 0;
    int32_t source = -1;  // An index, or -1 for code that has no original.
    int32_t original_line = 0;
    int32_t original_column = 0;
    int32_t name = -1;  // Likewise.
  };

  // `start` says where the section begins, and how many sources and names the earlier ones have.
  // Decoding stops at the first malformed character.
  void add_section(std::string_view encoded, Entry start);
  // The last entry at or before a place.
  std::optional<Entry> find(int32_t line, int32_t column);

 private:
  std::vector<Entry> entries_;
  bool sorted_ = true;
};

}  // namespace gyre::modules
