#include "engine_start.h"

#include <map>
#include <set>
#include <string>

// Whether the odd number `n` is a strong probable prime to a `base` that is less than it: one round
// of Miller and Rabin's test. It is copied into the library, so it refers to nothing outside
// itself, and keeps every register but its result, since the compiler knew which ones V8's changes.
extern "C" bool is_probable_prime(uint64_t n, uint64_t base);
extern "C" const char is_probable_prime_end[];
asm(R"(
  .pushsection .text
  .macro multiply_modulo_n product, factor
  mov \product, %rax
  mul \factor
  div %rdi
  mov %rdx, \product
  .endm
is_probable_prime:
  .irp register, rcx, rdx, rsi, r8, r9, r10
  push %\register
  .endr
  lea -1(%rdi), %r8
  bsf %r8, %rcx
  mov %r8, %r9
  shr %cl, %r9             # n - 1 is r9 * 2^rcx
  mov $1, %r10d
1:shr %r9                  # r10 becomes base^r9
  jnc 2f
  multiply_modulo_n %r10, %rsi
2:multiply_modulo_n %rsi, %rsi
  test %r9, %r9
  jnz 1b
  cmp $1, %r10             # It must be 1,
  je 4f
3:cmp %r8, %r10            # or reach n - 1 in fewer than rcx squarings.
  je 4f
  multiply_modulo_n %r10, %r10
  loop 3b
  or $1, %eax              # Clears the zero flag.
4:sete %al
  movzbl %al, %eax
  .irp register, r10, r9, r8, rsi, rdx, rcx
  pop %\register
  .endr
  ret
is_probable_prime_end:
  .popsection
)");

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

void check_prime_test() {
  constexpr uint64_t kLargestPrime = UINT64_MAX - 58;
  constexpr uint64_t kFoolsBasesBelow37 = 3825123056546413051;
  for (const uint64_t base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
    GYRE_CHECK(is_probable_prime(kLargestPrime, base) && is_probable_prime(65537, base));
    GYRE_CHECK(!is_probable_prime(kLargestPrime + 2, base));
    GYRE_CHECK(is_probable_prime(kFoolsBasesBelow37, base) == (base != 37));
  }
}

// V8 draws three primes from each process's hash seed, and its test of them multiplies bit by bit,
// which takes a tenth of a start. Ours gives the same answers, so the hashes are the same too.
void replace_prime_test(ElfFile& engine) {
  check_prime_test();
  const ElfFile::Symbols symbols = engine.symbols(SHT_SYMTAB);
  const Elf64_Sym& slow = find_by(symbols.all, std::string_view("_ZN6detailL4sprpEyy"),
                                  [&](const Elf64_Sym& each) { return symbols.name_of(each); });
  const Elf64_Shdr& section = engine.sections()[slow.st_shndx];
  const std::span<const char> fast(reinterpret_cast<const char*>(is_probable_prime),
                                   static_cast<const char*>(is_probable_prime_end));
  GYRE_CHECK(fast.size() <= slow.st_size);
  std::ranges::copy(fast, &engine.contents<char>(section)[slow.st_value - section.sh_addr]);
}

}  // namespace

void shorten_start(ElfFile& engine, const std::filesystem::path& folder) {
  skip_node_constructors(engine);
  leave_node_imports_unbound(engine, folder);
  replace_prime_test(engine);
}

}  // namespace gyre::build
