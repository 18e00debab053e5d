// The build step that copies a library or the executable, with changes to how it is linked at
// start-up. Usage: prebind FILE COPY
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

#include <cstdio>
#include <map>
#include <string>

#include "elf_file.h"
#include "engine_start.h"
#include "node_scripts.h"

namespace gyre::build {
namespace {

bool is_relative(const Elf64_Rela& relocation) {
  return ELF64_R_TYPE(relocation.r_info) == R_X86_64_RELATIVE;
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

void hide_node(const ElfFile::Symbols& symbols) {
  for (Elf64_Sym& symbol : symbols.all) {
    const std::string_view name = symbols.name_of(symbol);
    const bool of_node = name.contains("N4node") || name.contains("NK4node");
    if (of_node && symbol.st_shndx != SHN_UNDEF) symbol.st_other = STV_HIDDEN;
  }
}

// The dynamic linker tries 16 subfolders for each new spelling of the folder that it searches.
void respell_search_path(std::span<const Elf64_Dyn> dynamic, char* names) {
  for (const Elf64_Dyn& entry : dynamic) {
    if (entry.d_tag != DT_RPATH && entry.d_tag != DT_RUNPATH) continue;
    char* path = names + entry.d_un.d_val;
    if (std::string_view(path) == "$ORIGIN/.") path[std::strlen("$ORIGIN")] = '\0';
  }
}

// Abseil is 20 files of a few pages each, which take longer to map than to use. Their tables, code
// and constants become one segment, as `-z noseparate-code` would have made them.
void join_read_only_segments(std::span<Elf64_Phdr> segments) {
  Elf64_Phdr& first = find_by(segments, Elf64_Word{PT_LOAD}, &Elf64_Phdr::p_type);
  for (Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_LOAD || &segment == &first) continue;
    if ((segment.p_flags & PF_W) != 0) break;
    GYRE_CHECK(first.p_vaddr == 0 && first.p_offset == 0 && segment.p_vaddr == segment.p_offset);
    first.p_filesz = first.p_memsz = segment.p_offset + segment.p_filesz;
    first.p_flags |= segment.p_flags;
    segment = {.p_type = PT_NULL};
  }
}

void prebind(ElfFile& file, const std::filesystem::path& path) {
  const std::string name = path.filename();
  const bool is_engine = name.starts_with("libnode.");
  if (name.starts_with("libabsl_")) join_read_only_segments(file.segments());
  if (is_engine) shorten_start(file, path.parent_path());
  const auto relocations = file.relocations();
  const ElfFile::Symbols symbols = file.symbols();
  for (Elf64_Rela& relocation : relocations) make_relative(relocation, symbols.all, symbols.names);
  // The dynamic linker has a faster loop for the relative ones that come first.
  const auto others = std::ranges::stable_partition(relocations, is_relative);
  const auto dynamic = file.dynamic();
  const auto count = std::ranges::find(dynamic, DT_RELACOUNT, &Elf64_Dyn::d_tag);
  if (count != dynamic.end()) count->d_un.d_val = relocations.size() - others.size();
  respell_search_path(dynamic, symbols.names);
  if (is_engine) hide_node(symbols);
  hide_private_names(dynamic, symbols.all, symbols.names);
  if (is_engine) cut_node_scripts(file);
}

}  // namespace
}  // namespace gyre::build

int main(int argc, char** argv) {
  GYRE_CHECK(argc == 3);
  gyre::build::ElfFile file(argv[1]);
  const auto permissions = std::filesystem::status(argv[1]).permissions();
  gyre::build::prebind(file, argv[1]);
  const std::string_view bytes(file.bytes());
  // A gyre that is running keeps the old copy, and a link is not written through.
  std::remove(argv[2]);
  GYRE_CHECK((std::ofstream(argv[2], std::ios::binary) << bytes).flush().good());
  std::filesystem::permissions(argv[2], permissions);
}
