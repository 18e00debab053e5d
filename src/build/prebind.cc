// The build step that copies a shared library with its references to itself already bound.
// Usage: prebind LIBRARY COPY
//
// V8's library was linked without -Bsymbolic, so at every start the dynamic linker looks 13,000 of
// its functions and tables up by name, only to find them in the library itself. The copy has a
// relative relocation in place of each, as that option would have given it. No code changes.

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>
#include <vector>

#include "base/check.h"

namespace {

using File = std::span<char>;

template <class T>
std::span<T> table_at(File file, size_t offset, size_t count) {
  return {reinterpret_cast<T*>(file.subspan(offset, count * sizeof(T)).data()), count};
}

template <class T>
std::span<T> contents(File file, const Elf64_Shdr& section) {
  return table_at<T>(file, section.sh_offset, section.sh_size / sizeof(T));
}

auto& find_by(auto items, auto tag, auto member) {
  const auto found = std::ranges::find(items, tag, member);
  GYRE_CHECK(found != items.end());
  return *found;
}

bool is_relative(const Elf64_Rela& relocation) {
  return ELF64_R_TYPE(relocation.r_info) == R_X86_64_RELATIVE;
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

bool can_bind(const Elf64_Sym& symbol, std::string_view name) {
  if (symbol.st_shndx == SHN_UNDEF) return false;
  // A preloaded allocator or a sanitizer replaces new, delete and the C++ runtime's entry points.
  if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) {
    return !starts_with_any(name, {"_Znw", "_Zna", "_Zdl", "_Zda", "__cxa_"});
  }
  // A process must have one copy of a variable, so only these are bound: vtables and type
  // information, which never change, and the statics of functions that only V8's library has.
  return starts_with_any(name, {"_ZTV", "_ZTI", "_ZTS", "_ZZN4node", "_ZZN2v8", "_ZGVZN2v8"});
}

void bind(Elf64_Rela& relocation, std::span<const Elf64_Sym> symbols, const char* names) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
  const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
  if (type != R_X86_64_GLOB_DAT && type != R_X86_64_64) return;
  if (!can_bind(symbol, names + symbol.st_name)) return;
  relocation.r_info = ELF64_R_INFO(STN_UNDEF, R_X86_64_RELATIVE);
  relocation.r_addend += static_cast<Elf64_Sxword>(symbol.st_value);
}

void prebind(File file) {
  const Elf64_Ehdr& header = table_at<Elf64_Ehdr>(file, 0, 1).front();
  GYRE_CHECK(std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_X86_64);
  const auto sections = table_at<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
  const auto dynamic =
      contents<Elf64_Dyn>(file, find_by(sections, Elf64_Word{SHT_DYNAMIC}, &Elf64_Shdr::sh_type));
  const Elf64_Addr address = find_by(dynamic, DT_RELA, &Elf64_Dyn::d_tag).d_un.d_ptr;
  const Elf64_Shdr& section = find_by(sections, address, &Elf64_Shdr::sh_addr);

  const auto relocations = contents<Elf64_Rela>(file, section);
  const Elf64_Shdr& symbol_section = sections[section.sh_link];
  const auto symbols = contents<Elf64_Sym>(file, symbol_section);
  const char* names = contents<char>(file, sections[symbol_section.sh_link]).data();
  for (Elf64_Rela& relocation : relocations) bind(relocation, symbols, names);
  // The dynamic linker has a faster loop for the relative ones that come first.
  const auto others = std::ranges::stable_partition(relocations, is_relative);
  find_by(dynamic, DT_RELACOUNT, &Elf64_Dyn::d_tag).d_un.d_val = relocations.size() - others.size();
}

}  // namespace

int main(int argc, char** argv) {
  GYRE_CHECK(argc == 3);
  std::vector<char> file(std::filesystem::file_size(argv[1]));
  const auto size = std::ssize(file);
  GYRE_CHECK(std::ifstream(argv[1], std::ios::binary).read(file.data(), size).good());
  prebind(file);
  // A gyre that is running keeps the old copy, and a link is not written through.
  std::remove(argv[2]);
  return std::ofstream(argv[2], std::ios::binary).write(file.data(), size).flush() ? 0 : 1;
}
