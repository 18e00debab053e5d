#pragma once

#include "inspector/v8_interface.h"
#include "inspector/worker_relay.h"

namespace gyre::inspector {

class Agent;

// One client's conversation with a realm. V8 has most of the domains, and this finds who answers
// each of the others.
class Session final : private v8_inspector::Channel {
 public:
  Session(Agent& agent, int id, Peer::Kind kind, std::unique_ptr<Peer> peer);
  ~Session() override;

  int id() const { return id_; }
  Peer::Kind kind() const { return kind_; }
  WorkerRelay& workers() { return workers_; }

  // The peer may be called before this returns.
  void dispatch(std::string_view message);
  void send(std::string message);
  // From now on the peer hears nothing, and the session pauses nothing.
  void mute();
  // Whether V8 is in the middle of sending a message, and so needs the session to stay.
  bool is_sending() const { return sending_ > 0; }

  // Whether it could resume the realm from a pause.
  bool debugs_from_outside() const { return debugs_ && kind_ != Peer::Kind::kSameThread; }
  void pause_on_next_call();
  void announce_waiting_for_debugger();
  void announce_waiting_for_disconnect();
  bool delays_ending() const { return delays_ending_; }

 private:
  void note_v8_command(const Command& command);
  void handle_node_runtime(const Command& command);

  void sendResponse(int id, std::unique_ptr<v8_inspector::StringBuffer> message) override;
  void sendNotification(std::unique_ptr<v8_inspector::StringBuffer> message) override;

  Agent& agent_;
  const int id_;
  const Peer::Kind kind_;
  std::unique_ptr<Peer> peer_;
  WorkerRelay workers_;
  int sending_ = 0;
  bool muted_ = false;
  bool debugs_ = false;
  bool hears_of_waiting_ = false;
  bool delays_ending_ = false;
  std::unique_ptr<v8_inspector::V8InspectorSession> v8_session_;
};

}  // namespace gyre::inspector
