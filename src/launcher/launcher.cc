// The npm package's command. It replaces itself with the executable in ../../bin, after checking
// that the system's C library can load that. npm has no field for a version of glibc, and
// node_modules is often copied to an Alpine image, where the shell would only say "not found".
//
// It must run wherever the kernel does, so it uses no library. A shell script would not do, because
// Yarn gives every command that is not native code to Node.

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>

namespace {

using namespace std::string_view_literals;

constexpr const char* kDynamicLinker = "/lib64/ld-linux-x86-64.so.2";
constexpr std::string_view kExecutable = "../../bin/gyre\0"sv;
constexpr int kCannotExecute = 126;

// Returns the result, or a negative errno.
long call(long number, auto first, auto second, auto third, long fourth = 0, long fifth = 0) {
  register long r10 asm("r10") = fourth;
  register long r8 asm("r8") = fifth;
  register long r9 asm("r9") = 0;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

[[noreturn]] void refuse(std::string_view message) {
  call(SYS_write, long{STDERR_FILENO}, message.data(), message.size());
  for (;;) call(SYS_exit, long{kCannotExecute}, 0L, 0L);
}

void check_c_library() {
  const long fd = call(SYS_open, kDynamicLinker, long{O_RDONLY | O_CLOEXEC}, 0L);
  if (fd == -ENOENT) {
    refuse(
        "gyre needs glibc 2.34 or later, and this system has no glibc. Alpine has musl in its "
        "place: use Debian 12, Ubuntu 22.04, RHEL 9 or later.\n"sv);
  }
  const long size = call(SYS_lseek, fd, 0L, long{SEEK_END});
  const long address = call(SYS_mmap, 0L, size, long{PROT_READ}, MAP_PRIVATE, fd);
  if (address < 0) return;
  const std::string_view linker(reinterpret_cast<const char*>(address), size);
  const auto names = [&](std::string_view text) {
    return !std::ranges::search(linker, text).empty();
  };
  // What is not glibc's own linker, such as the one of NixOS, gets the benefit of the doubt.
  if (names("GLIBC_2.34"sv) || names("version 2.34"sv) || !names("GLIBC_2.2.5"sv)) return;
  refuse(
      "gyre needs glibc 2.34 or later, and this system's is older: use Debian 12, Ubuntu 22.04, "
      "RHEL 9 or later.\n"sv);
}

}  // namespace

// The kernel's stack holds the count of arguments, the arguments, a null and the environment.
extern "C" [[noreturn, gnu::used]] void launch(const long* stack) {
  check_c_library();
  std::array<char, PATH_MAX + kExecutable.size()> path;
  long length = call(SYS_readlink, "/proc/self/exe", path.data(), long{PATH_MAX});
  if (length <= 0) refuse("gyre needs /proc to be mounted.\n"sv);
  while (length > 0 && path[length - 1] != '/') length--;
  for (const char character : kExecutable) path[length++] = character;
  call(SYS_execve, path.data(), stack + 1, stack + 1 + stack[0] + 1);
  refuse("gyre's executable is missing or cannot be run: install the package again.\n"sv);
}

asm(".pushsection .text\n"
    ".globl _start\n"
    "_start: mov %rsp, %rdi\n"
    "  call launch\n"
    ".popsection");
