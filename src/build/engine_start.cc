#include "engine_start.h"

#include <map>
#include <set>
#include <string>

namespace gyre::build {
namespace {

// The source file of each local function, by its address.
std::map<Elf64_Addr, std::string_view> source_files(const ElfFile::Symbols& symbols) {
  std::map<Elf64_Addr, std::string_view> files;
  std::string_view file;
  for (const Elf64_Sym& symbol : symbols.all) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FILE) file = symbols.name_of(symbol);
    if (symbol.st_info == ELF64_ST_INFO(STB_LOCAL, STT_FUNC)) files[symbol.st_value] = file;
  }
  return files;
}

// 360 static constructors prepare Node and its LIEF, neither of which ever runs. They were linked
// in one stretch, before V8, with ada in its midst.
void skip_node_constructors(ElfFile& engine) {
  const Elf64_Addr array = engine.dynamic_value(DT_INIT_ARRAY);
  Elf64_Xword& size = engine.dynamic_value(DT_INIT_ARRAYSZ);
  std::map<Elf64_Addr, Elf64_Rela*> slots;
  for (Elf64_Rela& relocation : engine.relocations()) {
    if (relocation.r_offset - array < size) slots[relocation.r_offset] = &relocation;
  }
  GYRE_CHECK(slots.size() == size / sizeof(Elf64_Addr));

  const auto files = source_files(engine.symbols(SHT_SYMTAB));
  bool in_node = false;
  size = 0;
  for (const auto& [address, relocation] : slots) {
    GYRE_CHECK(ELF64_R_TYPE(relocation->r_info) == R_X86_64_RELATIVE);
    const std::string_view file = files.at(relocation->r_addend);
    if (file == "node_javascript.cc") in_node = true;
    if (!in_node || file == "ada.cpp") {
      slots.at(array + size)->r_addend = relocation->r_addend;
      size += sizeof(Elf64_Addr);
    }
    if (file == "asm.cpp") in_node = false;
  }
  GYRE_CHECK(!in_node && size < slots.size() * sizeof(Elf64_Addr));
}

// Only Node calls these libraries, so the dynamic linker need not look 1,000 of their names up.
void leave_node_imports_unbound(ElfFile& engine, const std::filesystem::path& folder) {
  const ElfFile::Symbols symbols = engine.symbols();
  std::set<std::string, std::less<>> unused;
  for (const Elf64_Dyn& entry : engine.dynamic()) {
    if (entry.d_tag != DT_NEEDED) continue;
    const std::string_view name = symbols.names + entry.d_un.d_val;
    if (!starts_with_any(name, {"libbrotli", "libcares.", "libcrypto.", "libnghttp2.",
                                "libsqlite3.", "libssl.", "libuv.", "libzstd."})) {
      continue;
    }
    ElfFile library(folder / name);
    const ElfFile::Symbols exports = library.symbols();
    for (const Elf64_Sym& symbol : exports.all) {
      if (symbol.st_shndx != SHN_UNDEF) unused.emplace(exports.name_of(symbol));
    }
  }
  for (Elf64_Rela& relocation : engine.relocations()) {
    const Elf64_Sym& symbol = symbols.all[ELF64_R_SYM(relocation.r_info)];
    if (symbol.st_shndx == SHN_UNDEF && unused.contains(symbols.name_of(symbol)))
      relocation.r_info = ELF64_R_INFO(STN_UNDEF, R_X86_64_NONE);
  }
}

}  // namespace

void shorten_start(ElfFile& engine, const std::filesystem::path& folder) {
  skip_node_constructors(engine);
  leave_node_imports_unbound(engine, folder);
}

}  // namespace gyre::build
