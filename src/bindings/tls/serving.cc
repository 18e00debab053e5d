// Joins src/crypto's TLS to src/serve's connections, which know nothing of each other.

#include "bindings/tls/serving.h"

#include "connection/serving_host.h"
#include "io/fd_stream.h"

namespace gyre::bindings {
namespace {

class TrackingGate final : public crypto::tls::Stream::Gate {
 public:
  explicit TrackingGate(std::shared_ptr<serve::TrackedConnection> tracked)
      : tracked_(std::move(tracked)) {}

  bool enter() override { return tracked_->begin_tls(); }
  bool is_quiet() const override { return tracked_->is_quiet(); }
  void leave(std::shared_ptr<io::PortableTls> tls, bool is_quiet) override {
    tracked_->end_tls(std::move(tls));
    if (is_quiet) tracked_->end_use();
  }

 private:
  std::shared_ptr<serve::TrackedConnection> tracked_;
};

}  // namespace

std::unique_ptr<crypto::tls::Stream::Gate> share_with_sentinel(connection::Connection& handle,
                                                               crypto::tls::Connection& tls) {
  auto* host = connection::ServingHost::of(handle.realm());
  const io::Stream& below = handle.stream();
  if (!host || typeid(below) != typeid(io::FdStream)) return nullptr;
  std::shared_ptr<serve::TrackedConnection> tracked = host->registry().find(below.fd());
  if (!tracked || !tracked->port().unpack_tls) return nullptr;
  std::shared_ptr<io::PortableTls> inherited = tracked->encrypt();
  // What the application read or wrote first, such as a proxy's header, would not come again.
  if (!inherited && below.bytes_read() + below.bytes_written() > 0) return nullptr;
  tls.allow_moving(host->registry().process().generation, std::move(inherited));
  return std::make_unique<TrackingGate>(std::move(tracked));
}

}  // namespace gyre::bindings
