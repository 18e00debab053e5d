#include "node_scripts.h"

#include <set>

namespace gyre::build {
namespace {

constexpr Elf64_Addr kPage = 4096;

const Elf64_Sym& find_constructor(ElfFile& engine) {
  const ElfFile::Symbols symbols = engine.symbols(SHT_SYMTAB);
  const auto name = [&](const Elf64_Sym& symbol) { return symbols.name_of(symbol); };
  const Elf64_Sym& file = find_by(symbols.all, std::string_view("node_javascript.cc"), name);
  return find_by(symbols.all.subspan(&file - symbols.all.data()),
                 std::string_view("_Z41__static_initialization_and_destruction_0v"), name);
}

// The addresses that the constructor takes, and those that any other code or table does.
struct References {
  std::set<Elf64_Addr> of_constructor;
  std::set<Elf64_Addr> of_others;
};

References find_references(ElfFile& engine) {
  constexpr size_t kLeaSize = 7;  // `lea offset(%rip), register`
  const Elf64_Sym& constructor = find_constructor(engine);
  const Elf64_Shdr& text = engine.sections()[constructor.st_shndx];
  const auto code = engine.contents<uint8_t>(text);
  References found;
  for (size_t i = 0; i + kLeaSize <= code.size(); i++) {
    if (code[i + 1] != 0x8d || (code[i] & 0xfb) != 0x48 || (code[i + 2] & 0xc7) != 0x05) continue;
    int32_t offset = 0;
    std::memcpy(&offset, &code[i + 3], sizeof offset);
    const Elf64_Addr address = text.sh_addr + i;
    const bool is_inside = address - constructor.st_value < constructor.st_size;
    (is_inside ? found.of_constructor : found.of_others).insert(address + kLeaSize + offset);
  }
  for (const Elf64_Rela& relocation : engine.relocations())
    found.of_others.insert(relocation.r_addend);
  return found;
}

}  // namespace

void cut_node_scripts(ElfFile& engine) {
  const auto segments = engine.segments();
  Elf64_Phdr& code = find_by(segments, Elf64_Word{PF_R | PF_X}, &Elf64_Phdr::p_flags);
  Elf64_Phdr& constants = *(&code + 1);
  GYRE_CHECK(constants.p_type == PT_LOAD && constants.p_vaddr == constants.p_offset);

  // The scripts begin in the first page of constants, and run up to the next that is in use.
  const Elf64_Addr start = constants.p_vaddr + kPage;
  const References references = find_references(engine);
  const auto last_before = [](const auto& addresses, Elf64_Addr limit) {
    return *std::prev(addresses.lower_bound(limit));
  };
  GYRE_CHECK(last_before(references.of_others, start) <
             last_before(references.of_constructor, start));
  const Elf64_Addr next_in_use = *references.of_others.lower_bound(start);
  const Elf64_Addr end = last_before(references.of_constructor, next_in_use) / kPage * kPage;
  GYRE_CHECK(end > start);

  // There is no room for another segment, so that first page joins the code before it.
  Elf64_Shdr& section = find_by(engine.sections(), constants.p_vaddr, &Elf64_Shdr::sh_addr);
  Elf64_Shdr& last_code = *(&section - 1);
  last_code.sh_size = start - last_code.sh_addr;
  code.p_filesz = code.p_memsz = start - code.p_vaddr;
  const Elf64_Xword given_up = end - constants.p_vaddr;
  section.sh_addr = section.sh_offset = end;
  section.sh_size -= given_up;
  constants.p_vaddr = constants.p_paddr = constants.p_offset = end;
  constants.p_filesz = constants.p_memsz = constants.p_filesz - given_up;
  engine.erase(start, end);
}

}  // namespace gyre::build
