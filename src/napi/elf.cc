#include "napi/elf.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/fd.h"

namespace gyre::napi {
namespace {

Failure too_short() { return fail("", "file too short"); }
Failure malformed() { return fail("", "invalid ELF dynamic section"); }

// It follows the program headers, as the dynamic linker does: section headers may be stripped.
class SharedObject {
 public:
  Result<void> open(const std::string& path) {
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    file_ = Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!file_ || fstat(file_.get(), &status) != 0)
      return fail("", std::string("cannot open shared object file: ") + std::strerror(errno));
    if (!S_ISREG(status.st_mode)) return fail("", "not a regular file");
    size_ = status.st_size;

    const Elf64_Ehdr header = GYRE_TRY(read<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr)))[0];
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return fail("", "invalid ELF header");
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_X86_64)
      return fail("", "built for another processor than x86-64");
    segments_ = GYRE_TRY(read<Elf64_Phdr>(header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr)));
    for (const Elf64_Phdr& segment : segments_) {
      if (segment.p_type == PT_LOAD && !holds(segment.p_offset, segment.p_filesz))
        return too_short();
    }
    const auto dynamic = std::ranges::find(segments_, PT_DYNAMIC, &Elf64_Phdr::p_type);
    if (dynamic == segments_.end()) return fail("", "not a shared object");
    entries_ = GYRE_TRY(read_mapped<Elf64_Dyn>(dynamic->p_vaddr, dynamic->p_filesz));
    entries_.erase(std::ranges::find(entries_, DT_NULL, &Elf64_Dyn::d_tag), entries_.end());
    names_ = GYRE_TRY(read_mapped<char>(entry(DT_STRTAB), entry(DT_STRSZ)));
    if (names_.empty() || names_.back() != '\0') return malformed();
    return {};
  }

  Result<Imports> imports() const {
    Imports imports;
    for (const Elf64_Dyn& each : entries_) {
      if (each.d_tag == DT_NEEDED) imports.libraries.push_back(GYRE_TRY(name(each.d_un.d_val)));
    }
    const uint64_t size = GYRE_TRY(count_bound_symbols()) * sizeof(Elf64_Sym);
    const auto symbols = GYRE_TRY(read_mapped<Elf64_Sym>(entry(DT_SYMTAB), size));
    for (const Elf64_Sym& symbol : symbols) {
      if (symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_WEAK)
        imports.symbols.push_back(GYRE_TRY(name(symbol.st_name)));
    }
    return imports;
  }

 private:
  // The symbol table has no stated size, but only what a relocation names is ever looked up.
  Result<uint64_t> count_bound_symbols() const {
    uint64_t count = 0;
    for (const auto& [table, size] : {std::pair(DT_RELA, DT_RELASZ), {DT_JMPREL, DT_PLTRELSZ}}) {
      const auto relocations = GYRE_TRY(read_mapped<Elf64_Rela>(entry(table), entry(size)));
      for (const Elf64_Rela& each : relocations)
        count = std::max<uint64_t>(count, ELF64_R_SYM(each.r_info) + 1);
    }
    return count;
  }

  uint64_t entry(int64_t tag) const {
    const auto found = std::ranges::find(entries_, tag, &Elf64_Dyn::d_tag);
    return found == entries_.end() ? 0 : found->d_un.d_val;
  }

  Result<std::string> name(uint64_t offset) const {
    // No name that is looked up is longer, and the bound keeps overlapping names from filling
    // memory.
    constexpr size_t kLongest = 1024;
    if (offset >= names_.size()) return malformed();
    const size_t room = std::min(kLongest, names_.size() - offset);
    return std::string(&names_[offset], strnlen(&names_[offset], room));
  }

  bool holds(uint64_t offset, uint64_t size) const {
    return offset <= size_ && size <= size_ - offset;
  }

  template <class T>
  Result<std::vector<T>> read(uint64_t offset, uint64_t size) const {
    if (!holds(offset, size)) return too_short();
    std::vector<T> items(size / sizeof(T));
    const auto wanted = static_cast<ssize_t>(items.size() * sizeof(T));
    if (pread(file_.get(), items.data(), wanted, offset) != wanted) return too_short();
    return items;
  }

  template <class T>
  Result<std::vector<T>> read_mapped(uint64_t address, uint64_t size) const {
    if (size == 0) return {};
    for (const Elf64_Phdr& segment : segments_) {
      const uint64_t inside = address - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && inside < segment.p_filesz &&
          size <= segment.p_filesz - inside)
        return read<T>(segment.p_offset + inside, size);
    }
    return malformed();
  }

  Fd file_;
  uint64_t size_ = 0;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Dyn> entries_;
  std::vector<char> names_;
};

}  // namespace

Result<Imports> read_imports(const std::string& path) {
  SharedObject object;
  return object.open(path).and_then([&] { return object.imports(); });
}

}  // namespace gyre::napi
