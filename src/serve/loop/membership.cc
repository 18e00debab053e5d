#include "serve/loop/membership.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <sstream>

#include "io/files/names.h"
#include "serve/channel.h"
#include "serve/loop/this_loop.h"
#include "serve/metrics/thread.h"

namespace gyre::serve {
namespace {

// A process has at most one, which lasts until it ends.
Membership* established = nullptr;
uint64_t memory = 0;

// A program that clears the way for its listen(), or tidies up as it ends, would cut off the loops
// that serve on that socket. The supervisor removes the file when the socket closes.
bool is_shared_socket(const char* path) {
  return std::ranges::any_of(established->table().socket_files(),
                             [&](const FileIdentity& file) { return file.is_at(path); });
}

}  // namespace

void set_paused_in_debugger(bool paused) {
  if (established) established->process().paused = paused;
}

std::optional<int> this_loop_index() {
  if (!established || established->supervisor_fd() < 0) return std::nullopt;
  return established->index();
}

std::optional<uint64_t> this_loop_memory() {
  return memory > 0 ? std::optional(memory) : std::nullopt;
}

void note_unwatched_server() {
  if (!established || established->settings().wait_ready) return;
  if (established->process().phase() == Phase::kStarting) established->announce(Progress::kReady);
}

void kill_this_loop() {
  // A supervised loop leads a process group, which has its children too.
  kill(getpgrp() == getpid() && this_loop_index() ? 0 : getpid(), SIGKILL);
}

Membership::Membership() = default;
Membership::~Membership() = default;

bool Membership::is_supervised() { return std::getenv(kLoopVariable) != nullptr; }

Result<std::unique_ptr<Membership>> Membership::establish(Settings settings) {
  std::unique_ptr<Membership> self(new Membership);
  size_t record = 0;
  if (const char* place = std::getenv(kLoopVariable)) {
    std::istringstream(place) >> record >> settings.loops >> memory;
    unsetenv(kLoopVariable);
    const bool is_valid = settings.loops > 0 && settings.loops <= kMostLoops;
    if (is_valid) self->table_ = GYRE_TRY(LoopTable::join(Fd(kTableFd)));
    if (!is_valid || record >= self->table_->processes().size()) {
      return fail("", std::string(kLoopVariable) + " is for gyre's own use");
    }
    self->control_ = Fd(kControlFd);
    self->orders_ = Fd(kOrdersFd);
    // The sentinel kills the process when the supervisor dies, so it must not stay stopped then.
    prctl(PR_SET_PDEATHSIG, SIGCONT);
    io::files::keep_from_unlink(is_shared_socket);
    prctl(PR_SET_NAME, "gyre");
  } else {
    self->table_ = GYRE_TRY(LoopTable::create(1));
    self->table_->occupy(0)->pid = getpid();
    if (settings.metrics) {
      const auto ask = [membership = self.get()](std::string question) {
        const OnQuestion handler = *membership->on_question_.lock();
        if (handler) handler(std::move(question), [](std::string_view) {});
      };
      self->metrics_ = GYRE_TRY(MetricsThread::start(*settings.metrics, *self->table_, ask));
    }
  }
  self->process_ = &self->table_->processes()[record];
  self->settings_ = settings;
  established = self.get();
  return self;
}

bool Membership::send(LoopMessage message, int flags, std::span<const int> descriptors) {
  return send_bytes(control_.get(), bytes_of(message), descriptors, flags);
}

std::expected<std::shared_ptr<ListeningPort>, int> Membership::request_port(
    const PortRequest& request) {
  const auto ports = ports_.lock();
  PortGrant grant;
  std::vector<Fd> descriptors;
  if (!send(request, 0) || !receive_bytes(control_.get(), bytes_of(grant), descriptors, 0)) {
    return std::unexpected(-EPIPE);
  }
  if (grant.port < 0) return std::unexpected(grant.port);
  auto port = std::make_shared<ListeningPort>(grant.port);
  if (std::cmp_less(descriptors.size(), settings_.loops + 2)) {
    release_port(*port);
    return std::unexpected(-EMFILE);
  }
  port->secret = grant.secret;
  port->listener = std::move(descriptors[0]);
  port->queue = std::move(descriptors[1]);
  port->queue_writers.extend(std::span(descriptors).subspan(2));
  (*ports)[port->id] = port;
  return port;
}

void Membership::release_port(const ListeningPort& port) {
  if (port.id >= 0) send(PortRelease{port.id}, 0);
}

void Membership::publish(const Stall& stall) {
  if (metrics_) metrics_->record(stall);
  if (control_) send(stall, MSG_DONTWAIT);
}

void Membership::tell(std::string_view news) {
  if (metrics_) metrics_->tell(news);
  const Fd parcel = control_ ? make_parcel(news) : Fd();
  if (parcel) send(News{}, MSG_DONTWAIT, std::array{parcel.get()});
}

void Membership::announce(Progress progress) {
  if (control_) {
    send(progress, 0);
  } else if (progress == Progress::kReady) {
    process_->enter(Phase::kServing);
  }
}

bool Membership::send_overflow(const Overflow& overflow, std::span<const int> descriptors) {
  return send(overflow, 0, descriptors);
}

void Membership::take_orders() {
  Order order;
  for (std::vector<Fd> carried;
       receive_bytes(orders_.get(), bytes_of(order), carried, MSG_DONTWAIT); carried.clear()) {
    if (const auto* more = std::get_if<MoreQueues>(&order)) {
      const std::shared_ptr<ListeningPort> port = (*ports_.lock())[more->port].lock();
      if (port) port->queue_writers.extend(carried);
    } else {
      carried.resize(1);
      answer(std::get<Question>(order), carried.front());
    }
  }
}

void Membership::answer(Question question, const Fd& parcel) {
  Reply reply = [this, question](std::string_view text) {
    const Fd answer = make_parcel(text);
    const int fd = answer.get();
    send(Answer{question.id}, 0, {&fd, answer ? 1U : 0U});
  };
  const OnQuestion handler = *on_question_.lock();
  if (!handler) return reply({});
  handler(read_parcel(parcel).value_or(""), std::move(reply));
}

}  // namespace gyre::serve
