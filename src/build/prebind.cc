// The build step that copies a library or the executable, with changes to how it is linked at
// start-up. No code changes. Usage: prebind FILE COPY
//
// V8's library was linked without -Bsymbolic, so at every start the dynamic linker looks 13,000 of
// its functions and tables up by name, only to find them in the library itself. The copy has a
// relative relocation in place of each, as that option would have given it.
//
// All that a process loads at start-up takes the place of an addon's own functions and libraries of
// the same names: SQLCipher would call our SQLite, and store plain text. Addons expect that only of
// what Node exports, so the other names are respelt, alike in the files that define and use them.
//
// V8's library holds Node too, which never starts. Its names are hidden, so that nothing binds to
// them: not an addon's copy of an inline function, not a library that an addon loads, nor dlsym().

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <string>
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

void make_relative(Elf64_Rela& relocation, std::span<const Elf64_Sym> symbols, const char* names) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
  const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
  if (type != R_X86_64_GLOB_DAT && type != R_X86_64_64) return;
  if (!can_bind(symbol, names + symbol.st_name)) return;
  relocation.r_info = ELF64_R_INFO(STN_UNDEF, R_X86_64_RELATIVE);
  relocation.r_addend += static_cast<Elf64_Sxword>(symbol.st_value);
}

bool is_private_symbol(std::string_view name) {
  return starts_with_any(name, {"sqlite3", "hdr_", "zig_zag_", "counts_index_for", "zng_",
                                "zlibng_", "mbedtls_", "psa_", "Absl"}) ||
         (name.starts_with("_Z") &&
          (name.contains("4absl") || name.contains("3hwy") || name.contains("4LIEF")));
}

// The file's hash table still finds it, because the hash is `hash * 33 + character`.
std::string respell_symbol(std::string name) {
  if (is_private_symbol(name)) {
    name[0] += 1;
    name[1] -= 33;
  }
  return name;
}

// cmake/prebind.cmake gives the copies these names.
std::string respell_library(std::string name) {
  if (starts_with_any(name, {"libsqlite3.", "libhdr_histogram.", "libz-ng.", "libabsl_"}))
    name.replace(0, 3, "own");
  return name;
}

void hide_private_names(std::span<const Elf64_Dyn> dynamic, std::span<const Elf64_Sym> symbols,
                        char* names) {
  std::map<size_t, std::string> wanted;
  for (const Elf64_Sym& symbol : symbols)
    wanted[symbol.st_name] = respell_symbol(names + symbol.st_name);
  for (const Elf64_Dyn& entry : dynamic) {
    if (entry.d_tag == DT_NEEDED || entry.d_tag == DT_SONAME)
      wanted[entry.d_un.d_val] = respell_library(names + entry.d_un.d_val);
  }
  for (const auto& [offset, name] : wanted) std::ranges::copy(name, names + offset);
  // A linker may store one name as the tail of another, which is then respelt twice.
  for (const auto& [offset, name] : wanted)
    GYRE_CHECK(name == names + offset || name.starts_with(respell_symbol("mbedtls_")));
}

void hide_node(std::span<const Elf64_Dyn> dynamic, std::span<Elf64_Sym> symbols,
               const char* names) {
  const auto soname = std::ranges::find(dynamic, DT_SONAME, &Elf64_Dyn::d_tag);
  if (soname == dynamic.end() || !starts_with_any(names + soname->d_un.d_val, {"libnode."})) return;
  for (Elf64_Sym& symbol : symbols) {
    const std::string_view name = names + symbol.st_name;
    const bool of_node = name.contains("N4node") || name.contains("NK4node");
    if (of_node && symbol.st_shndx != SHN_UNDEF) symbol.st_other = STV_HIDDEN;
  }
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
  char* names = contents<char>(file, sections[symbol_section.sh_link]).data();
  for (Elf64_Rela& relocation : relocations) make_relative(relocation, symbols, names);
  // The dynamic linker has a faster loop for the relative ones that come first.
  const auto others = std::ranges::stable_partition(relocations, is_relative);
  const auto count = std::ranges::find(dynamic, DT_RELACOUNT, &Elf64_Dyn::d_tag);
  if (count != dynamic.end()) count->d_un.d_val = relocations.size() - others.size();
  hide_node(dynamic, symbols, names);
  hide_private_names(dynamic, symbols, names);
}

}  // namespace

int main(int argc, char** argv) {
  GYRE_CHECK(argc == 3);
  std::vector<char> file(std::filesystem::file_size(argv[1]));
  const auto size = std::ssize(file);
  GYRE_CHECK(std::ifstream(argv[1], std::ios::binary).read(file.data(), size).good());
  const auto permissions = std::filesystem::status(argv[1]).permissions();
  prebind(file);
  // A gyre that is running keeps the old copy, and a link is not written through.
  std::remove(argv[2]);
  GYRE_CHECK(std::ofstream(argv[2], std::ios::binary).write(file.data(), size).flush().good());
  std::filesystem::permissions(argv[2], permissions);
}
