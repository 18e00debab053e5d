#include "serve/output/relay.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "io/descriptors.h"
#include "io/error.h"
#include "io/process/stdio.h"
#include "io/thread.h"

namespace gyre::serve {
namespace {

// After a small read the thread rests, or it would be woken for every line. A pipe takes far longer
// than this to fill.
constexpr std::chrono::milliseconds kRest(4);
constexpr size_t kLargeRead = size_t{32} << 10;
// With one loop, an unfinished line such as a prompt is shown after this long.
constexpr Millis kPromptDelay = 50;
constexpr Millis kLeastPatience = 2000;

Relay::Inlet make_inlet(Fd reader, Fd writer) {
  fcntl(reader.get(), F_SETFL, O_NONBLOCK);
  return {std::move(writer), std::make_shared<OutputSource>(std::move(reader))};
}

Result<Relay::Inlet> open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) < 0) return io::system_error(errno, "pipe");
  return make_inlet(Fd(ends[0]), Fd(ends[1]));
}

// A pseudo-terminal of the same size as `model`.
Result<Relay::Inlet> open_terminal(int model) {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  Fd master(posix_openpt(kFlags));
  if (!master || unlockpt(master.get()) < 0) return io::system_error(errno, "posix_openpt");
  Fd slave(ioctl(master.get(), TIOCGPTPEER, kFlags));
  termios modes{};
  if (!slave || tcgetattr(slave.get(), &modes) < 0) return io::system_error(errno, "ioctl");
  // The real terminal adds the carriage returns.
  modes.c_oflag &= ~OPOST;
  tcsetattr(slave.get(), TCSANOW, &modes);
  if (winsize size{}; ioctl(model, TIOCGWINSZ, &size) == 0) ioctl(slave.get(), TIOCSWINSZ, &size);
  return make_inlet(std::move(master), std::move(slave));
}

}  // namespace

bool Relay::is_needed_for(int fd) {
  struct stat status{};
  if (fstat(fd, &status) < 0) return false;
  // Such as /dev/null.
  if (S_ISCHR(status.st_mode)) return isatty(fd);
  return io::descriptor_kind(fd) != io::DescriptorKind::kUnusable;
}

Result<std::unique_ptr<Relay>> Relay::start(int fd, const Settings& settings) {
  Fd destination = io::duplicate(fd);
  if (!destination) return io::system_error(errno, "dup");
  Fd wake(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!wake) return io::system_error(errno, "eventfd");
  Inlet reports = GYRE_TRY(open_pipe());
  return std::unique_ptr<Relay>(
      new Relay(std::move(destination), std::move(reports), std::move(wake), settings));
}

Relay::Relay(Fd destination, Inlet reports, Fd wake, const Settings& settings)
    : terminal_(isatty(destination.get()) ? destination.get() : -1),
      has_one_loop_(settings.loops == 1),
      destination_(std::move(destination), std::max(settings.drain, kLeastPatience)),
      reports_(std::move(reports)),
      wake_(std::move(wake)),
      thread_(io::start_thread("gyre relay", [this](const std::stop_token& stop) { run(stop); })) {}

Relay::~Relay() {
  thread_.request_stop();
  wake();
}

Result<Relay::Inlet> Relay::open() {
  // A machine with no pseudo-terminal to spare loses the colours, and not the loop.
  Result<Inlet> inlet = terminal_ < 0 ? open_pipe() : open_terminal(terminal_);
  if (!inlet) inlet = GYRE_TRY(open_pipe());
  sources_.lock()->push_back(inlet->source);
  wake();
  return inlet;
}

void Relay::flush(OutputSource& source) {
  // Twice, for a pseudo-terminal holds a little more than one read takes.
  source.read();
  source.read();
  source.release_unfinished();
  wake();
}

void Relay::wake() { eventfd_write(wake_.get(), 1); }

void Relay::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const Sources sources = *sources_.lock();
    const size_t size = read_ready(sources);
    for (const auto& source : sources) send(source);
    send(reports_.source);
    for (const auto& source : sources) {
      if (source->is_spent()) std::erase(*sources_.lock(), source);
    }
    if (size > 0 && size < kLargeRead && terminal_ < 0) std::this_thread::sleep_for(kRest);
  }
  Sources last = sources_.take();
  last.push_back(reports_.source);
  for (const auto& source : last) {
    flush(*source);
    send(source);
  }
}

// Waits for something to do, and returns the most that any source gave.
size_t Relay::read_ready(const Sources& sources) {
  const bool may_prompt = has_one_loop_ && sources.size() == 1 && sources[0]->has_unfinished();
  std::vector<pollfd> waited;
  for (const auto& source : sources) waited.push_back({source->fd(), POLLIN});
  waited.push_back({reports_.source->fd(), POLLIN});
  const size_t reports = sources.size();
  waited.push_back({wake_.get(), POLLIN});
  poll(waited.data(), waited.size(), may_prompt ? kPromptDelay : -1);

  if (eventfd_t count = 0; waited.back().revents != 0) eventfd_read(wake_.get(), &count);
  const bool has_report = waited[reports].revents != 0 && reports_.source->read() > 0;
  size_t most = 0;
  for (size_t i = 0; i < sources.size(); i++) {
    if (has_report || waited[i].revents != 0) most = std::max(most, sources[i]->read());
  }
  if (may_prompt) sources[0]->release_unfinished(kPromptDelay);
  return most;
}

void Relay::send(const std::shared_ptr<OutputSource>& source) {
  std::string lines = source->take_lines();
  if (lines.empty()) return;
  if (in_mid_line_ && in_mid_line_ != source) lines.insert(0, 1, '\n');
  in_mid_line_ = lines.ends_with('\n') ? nullptr : source;
  destination_.write(lines);
}

}  // namespace gyre::serve
