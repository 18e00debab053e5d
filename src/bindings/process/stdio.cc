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
    engine::function<io::descriptor_kind>("descriptorKind"),
    engine::function<reopen>("reopen"),
    engine::function<write_without_waiting>("writeWithoutWaiting"),
    engine::function<write_fully>("writeFully"),
    engine::function<io::terminal_size>("terminalSize"),
    engine::function<io::set_raw_mode>("setRawMode"),
    engine::function<io::restore_terminal>("restoreTerminal"),
};
const engine::Binding kBinding("stdio", kExports);

}  // namespace
}  // namespace gyre::bindings
