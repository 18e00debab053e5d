#pragma once

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>
#include <vector>

#include "base/check.h"

namespace gyre::build {

auto& find_by(auto items, auto tag, auto member) {
  const auto found = std::ranges::find(items, tag, member);
  GYRE_CHECK(found != items.end());
  return *found;
}

inline bool starts_with_any(std::string_view name,
                            std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

// A library or an executable for x86-64, read into memory, with its tables open to change.
class ElfFile {
 public:
  struct Symbols {
    std::span<Elf64_Sym> all;
    char* names;

    std::string_view name_of(const Elf64_Sym& symbol) const { return names + symbol.st_name; }
  };

  explicit ElfFile(const std::filesystem::path& path) : bytes_(std::filesystem::file_size(path)) {
    GYRE_CHECK(
        std::ifstream(path, std::ios::binary).read(bytes_.data(), std::ssize(bytes_)).good());
    GYRE_CHECK(std::memcmp(header().e_ident, ELFMAG, SELFMAG) == 0);
    GYRE_CHECK(header().e_machine == EM_X86_64);
  }

  std::span<char> bytes() { return bytes_; }
  Elf64_Ehdr& header() { return table_at<Elf64_Ehdr>(0, 1).front(); }
  std::span<Elf64_Shdr> sections() {
    return table_at<Elf64_Shdr>(header().e_shoff, header().e_shnum);
  }
  std::span<Elf64_Phdr> segments() {
    return table_at<Elf64_Phdr>(header().e_phoff, header().e_phnum);
  }
  Elf64_Shdr& section(Elf64_Word type) { return find_by(sections(), type, &Elf64_Shdr::sh_type); }

  template <class T>
  std::span<T> contents(const Elf64_Shdr& section) {
    return table_at<T>(section.sh_offset, section.sh_size / sizeof(T));
  }

  std::span<Elf64_Dyn> dynamic() { return contents<Elf64_Dyn>(section(SHT_DYNAMIC)); }
  Elf64_Xword& dynamic_value(Elf64_Sxword tag) {
    return find_by(dynamic(), tag, &Elf64_Dyn::d_tag).d_un.d_val;
  }

  // Those that are applied at start-up.
  std::span<Elf64_Rela> relocations() {
    return contents<Elf64_Rela>(find_by(sections(), dynamic_value(DT_RELA), &Elf64_Shdr::sh_addr));
  }

  // SHT_DYNSYM has the imports and exports, and SHT_SYMTAB the local names too.
  Symbols symbols(Elf64_Word type = SHT_DYNSYM) {
    const Elf64_Shdr& table = section(type);
    return {contents<Elf64_Sym>(table), contents<char>(sections()[table.sh_link]).data()};
  }

  // Removes bytes that no section or segment holds. Every span and reference taken before is void.
  void erase(size_t start, size_t end) {
    const auto move = [&](Elf64_Off& offset) { offset -= offset >= end ? end - start : 0; };
    for (Elf64_Phdr& segment : segments()) move(segment.p_offset);
    for (Elf64_Shdr& section : sections()) move(section.sh_offset);
    move(header().e_shoff);
    bytes_.erase(bytes_.begin() + static_cast<ptrdiff_t>(start),
                 bytes_.begin() + static_cast<ptrdiff_t>(end));
  }

 private:
  template <class T>
  std::span<T> table_at(size_t offset, size_t count) {
    return {reinterpret_cast<T*>(bytes().subspan(offset, count * sizeof(T)).data()), count};
  }

  std::vector<char> bytes_;
};

}  // namespace gyre::build
