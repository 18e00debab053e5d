#include "bindings/net/stream_handle.h"

#include "runtime/threads/descriptors.h"

namespace gyre::bindings {

void Protocol::on_data(Bytes bytes) {
  handle_.realm_.enter(handle_.listener_, StreamEvent::kData, bytes);
}

void Protocol::on_end() { handle_.realm_.enter(handle_.listener_, StreamEvent::kEnd, 0); }

void Protocol::on_read_error(int status) {
  handle_.realm_.enter(handle_.listener_, StreamEvent::kReadError, status);
}

void Protocol::on_drain(int status) {
  handle_.realm_.enter(handle_.listener_, StreamEvent::kDrain, status);
}

void Protocol::on_descriptor(Fd descriptor) {
  if (!handle_.listener_ || handle_.realm_.stopping()) return;
  handle_.realm_.enter(handle_.listener_, StreamEvent::kDescriptor,
                       runtime::OpenedFd{std::move(descriptor)});
}

void Protocol::on_connect(int status) {
  handle_.realm_.enter(handle_.listener_, StreamEvent::kConnect, status);
}

StreamHandle::StreamHandle(runtime::Realm& realm, std::unique_ptr<io::Stream> stream)
    : realm_(realm), stream_(std::move(stream)) {
  attach(nullptr);
}

void StreamHandle::attach(std::unique_ptr<Protocol> protocol) {
  protocol_ = std::move(protocol);
  stream_->set_listener(protocol_ ? protocol_.get() : &plain_);
}

std::string_view StreamHandle::kind() const {
  const uv_handle_type type = uv_guess_handle(stream_->fd());
  if (type == UV_TCP) return "TCPSocketWrap";
  return type == UV_TTY ? "TTYWrap" : "PipeWrap";
}

double StreamHandle::report_write(int status) {
  if (status < 0 || stream_->drained()) return status;
  stream_->await_drain();
  return static_cast<double>(std::max<size_t>(stream_->queued(), 1));
}

}  // namespace gyre::bindings
