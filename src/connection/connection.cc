#include "connection/connection.h"

#include "io/fd_stream.h"
#include "runtime/threads/descriptors.h"

namespace gyre::connection {

Protocol::~Protocol() { detach(); }

void Protocol::attach(Connection& connection) {
  detach();
  connection.protocol_->detach();
  connection.set_protocol(*this);
}

void Protocol::detach() {
  if (!connection_ || this == &connection_->plain_) return;
  Connection& left = *std::exchange(connection_, nullptr);
  left.set_protocol(left.plain_);
  on_detached();
}

void Protocol::on_data(Bytes bytes) {
  connection_->realm_.enter(connection_->listener_, StreamEvent::kData, bytes);
}

void Protocol::on_end() { connection_->realm_.enter(connection_->listener_, StreamEvent::kEnd, 0); }

void Protocol::on_read_error(int status) {
  connection_->realm_.enter(connection_->listener_, StreamEvent::kReadError, status);
}

void Protocol::on_drain(int status) {
  connection_->realm_.enter(connection_->listener_, StreamEvent::kDrain, status);
}

void Protocol::on_descriptor(Fd descriptor) {
  if (!connection_->listener_ || connection_->realm_.stopping()) return;
  connection_->realm_.enter(connection_->listener_, StreamEvent::kDescriptor,
                            runtime::OpenedFd{std::move(descriptor)});
}

void Protocol::on_connect(int status) {
  connection_->realm_.enter(connection_->listener_, StreamEvent::kConnect, status);
}

Connection::Connection(runtime::Realm& realm, std::unique_ptr<io::Stream> stream)
    : realm_(realm), stream_(std::move(stream)) {
  set_protocol(plain_);
}

Connection::~Connection() {
  protocol_->detach();
  plain_.connection_ = nullptr;
}

std::unique_ptr<Connection> Connection::of_socket(runtime::Realm& realm, Fd socket) {
  return std::make_unique<Connection>(
      realm, std::make_unique<io::FdStream>(realm.loop(), std::move(socket),
                                            io::FdStream::Kind::kConnection));
}

void Connection::send_all_queued(runtime::Realm& realm) {
  // First, or the write below would mark a held stream as in use, and no other loop could take it.
  realm.loop().send_list().end_turn();
  realm.resources().for_each([](const runtime::Resource& resource) {
    const auto* connection = dynamic_cast<const Connection*>(&resource);
    if (connection && connection->stream_->queued() > 0) connection->stream_->write(Bytes());
  });
}

void Connection::set_protocol(Protocol& protocol) {
  protocol_ = &protocol;
  protocol.connection_ = this;
  stream_->set_listener(protocol_);
}

std::string_view Connection::kind() const {
  const uv_handle_type type = uv_guess_handle(stream_->fd());
  if (type == UV_TCP) return "TCPSocketWrap";
  return type == UV_TTY ? "TTYWrap" : "PipeWrap";
}

double Connection::report_unwatched_write(int status) {
  if (status < 0 || stream_->drained()) return status;
  stream_->await_drain();
  return static_cast<double>(std::max<size_t>(stream_->queued(), 1));
}

}  // namespace gyre::connection
