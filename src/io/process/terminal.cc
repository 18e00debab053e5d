#include "io/process/terminal.h"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/fd.h"
#include "io/descriptors.h"
#include "io/process/signals.h"

namespace gyre::io {
namespace {

// A copy of the raw terminal's descriptor, since its stream may close before the process ends.
std::atomic<int> raw_terminal = -1;
termios found_settings;

}  // namespace

std::optional<std::pair<int, int>> terminal_size(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) < 0) return std::nullopt;
  return std::pair<int, int>(size.ws_col, size.ws_row);
}

int set_raw_mode(int fd, bool raw) {
  restore_terminal();
  if (!raw) return 0;
  Fd copy = duplicate(fd);
  if (!copy || tcgetattr(fd, &found_settings) < 0) return -errno;
  termios settings = found_settings;
  cfmakeraw(&settings);
  settings.c_oflag = found_settings.c_oflag;  // "\n" still starts a new line.
  guard_ending_signals();
  raw_terminal = copy.release();
  return tcsetattr(fd, TCSADRAIN, &settings) == 0 ? 0 : -errno;
}

void restore_terminal() {
  const Fd terminal(raw_terminal.exchange(-1));
  if (!terminal) return;
  // A background job would otherwise be stopped for touching the terminal.
  sigset_t blocked;
  sigset_t before;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTTOU);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  tcsetattr(terminal.get(), TCSANOW, &found_settings);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace gyre::io
