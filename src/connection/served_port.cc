#include "connection/served_port.h"

#include "io/descriptors.h"
#include "io/net/socket.h"
#include "serve/queue.h"

namespace gyre::connection {
namespace {

class TrackingGate final : public io::FdStream::Gate {
 public:
  TrackingGate(ServingHost& host, std::shared_ptr<serve::TrackedConnection> tracked)
      : host_(host), tracked_(std::move(tracked)) {}
  ~TrackingGate() override { host_.registry().remove(*tracked_); }

  bool enter() override {
    host_.router().steer(tracked_);
    return tracked_->begin_use();
  }

 private:
  ServingHost& host_;
  std::shared_ptr<serve::TrackedConnection> tracked_;
};

}  // namespace

ServedPort::ServedPort(ServingHost& host, std::shared_ptr<serve::ListeningPort> port)
    : host_(host),
      port_(std::move(port)),
      queue_(host.realm().loop().poller(), [this] { read_queue(); }) {}

ServedPort::~ServedPort() {
  queue_.stop();
  host_.remove_port(id());
  host_.registry().close_port(*port_);
  host_.membership().release_port(*port_);
}

int ServedPort::duplicate_listener() const {
  return io::or_errno(io::duplicate(port_->listener.get()).release());
}

bool ServedPort::open(bool http, serve::ListeningPort::UnpackTls unpack_tls,
                      OnConnection on_connection, runtime::CallbackOf<> on_allowed) {
  if (on_connection_) return is_accepting_;
  on_connection_ = std::move(on_connection);
  on_allowed_ = std::move(on_allowed);
  port_->http = http;
  port_->unpack_tls = unpack_tls;
  host_.add_port(id());
  return begin_accepting();
}

bool ServedPort::begin_accepting() {
  const serve::ProcessRecord& process = host_.registry().process();
  if (is_accepting_ || !port_->listener) return false;
  if (port_->id >= 0 && (process.allowed & serve::bit_of(port_->id)) == 0) return false;
  is_accepting_ = true;
  port_->opened = serve::now();
  if (!port_->queue || queue_.start(port_->queue.get()) == 0) host_.registry().open_port(port_);
  return true;
}

void ServedPort::accept_if_allowed() {
  if (begin_accepting()) host_.realm().enter(on_allowed_);
}

bool ServedPort::keep(Connection& accepted) {
  auto* stream = dynamic_cast<io::FdStream*>(&accepted.stream());
  if (!stream) return true;
  if (host_.registry().pass_on_new(*port_, stream->fd())) return false;
  stream->set_gate(nullptr);
  track(*stream, host_.registry().add(stream->fd(), port_));
  return true;
}

bool ServedPort::are_loops_overfull(double limit) const {
  return host_.registry().are_loops_overfull(*port_, limit);
}

bool ServedPort::pass_on(Connection& excess, double limit) {
  return host_.registry().pass_on_excess(*port_, excess.stream().fd(), limit);
}

void ServedPort::track(io::FdStream& stream, std::shared_ptr<serve::TrackedConnection> tracked) {
  tracked->on_gone = [&stream] { stream.end_as_taken(); };
  stream.set_gate(std::make_unique<TrackingGate>(host_, std::move(tracked)));
}

void ServedPort::admit(serve::Passed connection) {
  runtime::Realm& realm = host_.realm();
  std::shared_ptr<serve::TrackedConnection> tracked = host_.registry().add(connection, port_);
  if (!tracked) return;
  connection.tls = {};
  auto stream = std::make_unique<io::FdStream>(realm.loop(), std::move(connection.socket),
                                               io::FdStream::Kind::kConnection);
  track(*stream, std::move(tracked));
  realm.enter(on_connection_,
              realm.resources().add(std::make_unique<Connection>(realm, std::move(stream))),
              connection.history.was_admitted);
}

void ServedPort::admit_all(std::vector<serve::Passed> connections) {
  const Lifetime::Watch self(lifetime_);
  for (serve::Passed& connection : connections) {
    if (!self.ended()) admit(std::move(connection));
  }
}

void ServedPort::admit_parked() { admit_all(host_.registry().take_parked(*port_)); }

void ServedPort::read_queue() {
  constexpr int kBurst = 64;
  const Lifetime::Watch self(lifetime_);
  for (int taken = 0; taken < kBurst && !self.ended() && !host_.realm().stopping(); taken++) {
    // From now on, the queue is for this loop's successor.
    if (host_.registry().process().phase() == serve::Phase::kRetiring) return queue_.stop();
    serve::Passed connection =
        serve::dequeue(port_->queue.get(), host_.registry().loop_record(), port_->id);
    if (!connection) return;
    admit(std::move(connection));
  }
}

void ServedPort::stop_accepting() {
  constexpr size_t kLongestBacklog = 65'536;
  std::vector<serve::Passed> last;
  while (is_accepting_ && last.size() < kLongestBacklog) {
    Fd connection = serve::accept_from(port_->listener.get());
    if (!connection) break;
    last.push_back({std::move(connection)});
  }
  host_.registry().stop_accepting(*port_);
  admit_all(std::move(last));
}

}  // namespace gyre::connection
