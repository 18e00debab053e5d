#include "serve/output/outputs.h"

#include <sys/stat.h>

#include "io/descriptors.h"

namespace gyre::serve {
namespace {

bool is_same_place(int one, int other) {
  struct stat first{};
  struct stat second{};
  return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

// The words go into a report, and to a terminal other than the one that they were coloured for.
std::string without_colours(std::string text) {
  for (size_t start = 0; (start = text.find("\x1b[", start)) != std::string::npos;) {
    const size_t end = text.find_first_not_of("0123456789;", start + 2);
    if (end == std::string::npos || text[end] != 'm') {
      start++;
    } else {
      text.erase(start, end + 1 - start);
    }
  }
  return text;
}

class RelayedOutput final : public LoopOutput {
 public:
  // Makes the process's `fd` lead to `relay`.
  Result<void> connect(int fd, Relay& relay) {
    // One pipe for both keeps the order of what the process writes to them.
    if (streams_.empty() || streams_.back().relay != &relay)
      streams_.push_back({&relay, GYRE_TRY(relay.open())});
    descriptors_[fd - 1] = streams_.back().inlet.writer.get();
    return {};
  }

  std::array<int, 2> descriptors() const override { return descriptors_; }

  void on_started(int /*pid*/) override {
    for (Stream& stream : streams_) stream.inlet.writer = {};
  }

  // Standard error if it has anything: a logger may have put the cause on standard output.
  std::string finish() override {
    std::string words;
    for (const auto& [relay, inlet] : streams_) {
      relay->flush(*inlet.source);
      if (std::string last = inlet.source->last_lines(); !last.empty()) words = std::move(last);
    }
    return without_colours(std::move(words));
  }

 private:
  struct Stream {
    Relay* relay;
    Relay::Inlet inlet;
  };

  std::vector<Stream> streams_;
  std::array<int, 2> descriptors_{STDOUT_FILENO, STDERR_FILENO};
};

}  // namespace

Result<std::unique_ptr<SharedOutputs>> SharedOutputs::start(const Settings& settings) {
  std::unique_ptr<SharedOutputs> self(new SharedOutputs);
  if (Relay::is_needed_for(STDOUT_FILENO))
    self->output_ = GYRE_TRY(Relay::start(STDOUT_FILENO, settings));
  if (is_same_place(STDOUT_FILENO, STDERR_FILENO)) {
    self->errors_ = self->output_;
  } else if (Relay::is_needed_for(STDERR_FILENO)) {
    self->errors_ = GYRE_TRY(Relay::start(STDERR_FILENO, settings));
  }
  if (self->errors_) self->real_errors_ = io::duplicate(STDERR_FILENO);
  if (self->real_errors_) dup2(self->errors_->reports_fd(), STDERR_FILENO);
  return self;
}

SharedOutputs::~SharedOutputs() {
  // First, since it may have a report to make.
  output_.reset();
  if (real_errors_) dup2(real_errors_.get(), STDERR_FILENO);
}

Result<std::unique_ptr<LoopOutput>> SharedOutputs::open() {
  auto output = std::make_unique<RelayedOutput>();
  if (output_) GYRE_TRY(output->connect(STDOUT_FILENO, *output_));
  if (errors_) GYRE_TRY(output->connect(STDERR_FILENO, *errors_));
  return output;
}

}  // namespace gyre::serve
