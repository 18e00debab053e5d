#include "serve/loop/membership.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <sstream>

#include "serve/channel.h"
#include "serve/metrics/thread.h"

namespace gyre::serve {

Membership::Membership() = default;
Membership::~Membership() = default;

bool Membership::is_supervised() { return std::getenv(kLoopVariable) != nullptr; }

Result<std::unique_ptr<Membership>> Membership::establish(Settings settings) {
  std::unique_ptr<Membership> self(new Membership);
  size_t record = 0;
  if (const char* place = std::getenv(kLoopVariable)) {
    std::istringstream(place) >> record >> settings.loops;
    unsetenv(kLoopVariable);
    const bool is_valid = settings.loops > 0 && settings.loops <= kMostLoops;
    if (is_valid) self->table_ = GYRE_TRY(LoopTable::join(Fd(kTableFd), settings.loops));
    if (!is_valid || record >= self->table_->processes().size()) {
      return fail("", std::string(kLoopVariable) + " is for gyre's own use");
    }
    self->control_ = Fd(kControlFd);
    // Dies with the supervisor, even while stopped. setuid() clears this, so the sentinel also
    // watches the control socket.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "gyre");
  } else {
    self->table_ = GYRE_TRY(LoopTable::create(1));
    self->table_->processes()[record].pid = getpid();
    self->table_->processes()[record].occupy();
    if (settings.metrics) {
      self->metrics_ = GYRE_TRY(MetricsThread::start(*settings.metrics, *self->table_));
    }
  }
  self->process_ = &self->table_->processes()[record];
  self->settings_ = settings;
  return self;
}

bool Membership::send(LoopMessage message, int flags) {
  return send_bytes(control_.get(), bytes_of(message), {}, flags);
}

std::expected<std::shared_ptr<ListeningPort>, int> Membership::request_port(
    const PortRequest& request) {
  PortGrant grant;
  std::vector<Fd> descriptors;
  if (!send(request, 0) || !receive_bytes(control_.get(), bytes_of(grant), descriptors, 0)) {
    return std::unexpected(-EPIPE);
  }
  if (grant.port < 0) return std::unexpected(grant.port);
  auto port = std::make_shared<ListeningPort>(grant.port);
  if (descriptors.size() != table_->loops().size() + 2) {
    release_port(*port);
    return std::unexpected(-EMFILE);
  }
  port->secret = grant.secret;
  port->listener = std::move(descriptors[0]);
  port->queue = std::move(descriptors[1]);
  port->queue_writers.assign(std::move_iterator(descriptors.begin() + 2),
                             std::move_iterator(descriptors.end()));
  return port;
}

void Membership::release_port(const ListeningPort& port) {
  if (port.id >= 0) send(PortRelease{port.id}, 0);
}

void Membership::publish(const Stall& stall) {
  if (metrics_) metrics_->record(stall);
  if (control_) send(stall, MSG_DONTWAIT);
}

}  // namespace gyre::serve
