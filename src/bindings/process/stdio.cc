// The standard descriptors, and terminals.

#include "io/process/stdio.h"

#include "engine/binding.h"
#include "io/process/terminal.h"

namespace gyre::bindings {
namespace {

int reopen(int fd, bool for_writing) {
  Fd own = io::reopen_nonblocking(fd, for_writing);
  return own ? own.release() : fd;
}

std::optional<ByteBuffer> write_without_waiting(int fd, bool is_file, std::string_view text) {
  const Bytes rest = io::write_without_waiting(fd, is_file, as_bytes(text));
  return rest.empty() ? std::nullopt : std::optional(ByteBuffer(rest));
}

int write_fully(int fd, const std::variant<std::string, Bytes>& data) {
  const auto* text = std::get_if<std::string>(&data);
  return io::write_fully(fd, text ? as_bytes(*text) : std::get<Bytes>(data));
}

constexpr engine::Export kExports[] = {
    engine::enumeration<io::DescriptorKind>("DescriptorKind"),
    engine::function<io::descriptor_kind>("descriptorKind(fd)"),
    // A new non-blocking descriptor for the same pipe or terminal, which the caller owns, or else
    // `fd`.
    engine::function<reopen>("reopen(fd, forWriting)"),
    // Returns the bytes that did not go, if any.
    engine::function<write_without_waiting>("writeWithoutWaiting(fd, isFile, text)"),
    // Returns 0 or a negative errno.
    engine::function<write_fully>("writeFully(fd, data)"),
    engine::function<io::terminal_size>("terminalSize(fd) -> [columns, rows]"),
    // Returns 0 or a negative errno.
    engine::function<io::set_raw_mode>("setRawMode(fd, raw)"),
    engine::function<io::restore_terminal>("restoreTerminal()"),
};
const engine::Binding kBinding("stdio", kExports);

}  // namespace
}  // namespace gyre::bindings
