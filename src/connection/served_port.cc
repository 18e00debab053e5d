#include "connection/served_port.h"

#include "io/descriptors.h"
#include "io/net/socket.h"
#include "serve/queue.h"

namespace gyre::connection {
namespace {

class TrackingGate final : public io::FdStream::Gate {
 public:
  TrackingGate(serve::ConnectionRegistry& registry,
               std::shared_ptr<serve::TrackedConnection> tracked)
      : registry_(registry), tracked_(std::move(tracked)) {}
  ~TrackingGate() override { registry_.remove(*tracked_); }

  bool enter() override { return tracked_->begin_use(); }

 private:
  serve::ConnectionRegistry& registry_;
  std::shared_ptr<serve::TrackedConnection> tracked_;
};

}  // namespace

ServedPort::ServedPort(ServingHost& host, std::shared_ptr<serve::ListeningPort> port)
    : host_(host),
      port_(std::move(port)),
      queue_(host.realm().loop().poller(), [this] { read_queue(); }) {}

ServedPort::~ServedPort() {
  queue_.stop();
  host_.registry().close_port(*port_);
  host_.membership().release_port(*port_);
}

int ServedPort::duplicate_listener() const {
  return io::or_errno(io::duplicate(port_->listener.get()).release());
}

void ServedPort::open(bool http, runtime::CallbackOf<runtime::ResourceId> on_connection) {
  if (on_connection_) return;
  on_connection_ = std::move(on_connection);
  port_->http = http;
  if (port_->queue && queue_.start(port_->queue.get()) < 0) return;
  host_.add_port(id());
  host_.registry().open_port(port_);
  host_.sentinel().note_listening();
}

bool ServedPort::keep(Connection& accepted) {
  auto* stream = dynamic_cast<io::FdStream*>(&accepted.stream());
  if (!stream) return true;
  if (host_.registry().pass_on_new(*port_, stream->fd())) return false;
  track(*stream);
  return true;
}

void ServedPort::track(io::FdStream& stream) {
  stream.set_gate(nullptr);
  auto tracked = host_.registry().add(stream.fd(), port_);
  tracked->on_gone = [&stream] { stream.end_as_taken(); };
  stream.set_gate(std::make_unique<TrackingGate>(host_.registry(), std::move(tracked)));
}

void ServedPort::admit(Fd connection) {
  runtime::Realm& realm = host_.realm();
  auto stream = std::make_unique<io::FdStream>(realm.loop(), std::move(connection),
                                               io::FdStream::Kind::kConnection);
  track(*stream);
  realm.enter(on_connection_,
              realm.resources().add(std::make_unique<Connection>(realm, std::move(stream))));
}

void ServedPort::admit_all(std::vector<Fd> connections) {
  const Lifetime::Watch self(lifetime_);
  for (Fd& connection : connections) {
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
    Fd connection = serve::dequeue(port_->queue.get(), host_.registry().loop_record());
    if (!connection) return;
    admit(std::move(connection));
  }
}

void ServedPort::stop_accepting() {
  constexpr size_t kLongestBacklog = 65'536;
  std::vector<Fd> last;
  while (last.size() < kLongestBacklog) {
    Fd connection = serve::accept_from(port_->listener.get());
    if (!connection) break;
    last.push_back(std::move(connection));
  }
  host_.registry().stop_accepting(*port_);
  admit_all(std::move(last));
}

}  // namespace gyre::connection
