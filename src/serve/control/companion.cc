// Joins to the supervisor all that an operator uses: the loops' output, the metrics and the control
// socket.

#include <format>

#include "serve/control/profiles.h"
#include "serve/log.h"
#include "serve/metrics/report.h"
#include "serve/metrics/server.h"
#include "serve/output/outputs.h"
#include "serve/routes/keeper.h"
#include "serve/topics.h"

namespace gyre::serve {
namespace {

class Operations final : public Companion {
 public:
  Operations(const Settings& settings, io::Loop& loop, LoopTable& table, Controls& controls)
      : loop_(loop),
        table_(table),
        controls_(controls),
        monitor_(loop, table,
                 [&controls](int pid) { controls.ask(pid, topic::kMetrics, [](auto&&) {}); }),
        bulkheads_(loop, table, settings, std::bind_front(&Monitor::set_slow_routes, &monitor_)),
        profiles_(loop, controls) {}
  ~Operations() override { listen_to_log(nullptr); }

  Result<void> start(const Settings& settings) {
    outputs_ = GYRE_TRY(SharedOutputs::start(settings));
    listen_to_log([this](std::string_view text, Event event) { monitor_.on_report(text, event); });
    if (settings.metrics)
      metrics_ = GYRE_TRY(open_metrics_port(loop_, *settings.metrics, monitor_));
    control_ = GYRE_TRY(open_control_socket(loop_, ControlName::make(settings.name),
                                            std::bind_front(&Operations::perform, this)));
    return {};
  }

 private:
  Result<std::unique_ptr<LoopOutput>> open_output(int /*loop*/) override {
    return outputs_->open();
  }
  void on_stall(const Stall& stall) override { monitor_.on_stall(stall); }
  void on_news(int pid, std::string_view news) override {
    monitor_.on_news(pid, news);
    bulkheads_.on_news(news);
  }
  void on_end(int pid) override {
    monitor_.on_end(pid);
    profiles_.on_end(pid);
  }

  void perform(const Command& command, const CommandDone& done) {
    const int number = command.number;
    const auto then_say = [&](std::string text) {
      return [done, text = std::move(text)](const Result<void>& result) {
        done(result.transform([&] { return text + '\n'; }));
      };
    };
    switch (command.verb) {
      case Command::Verb::kStatus:
        return done(status_table(monitor_));
      case Command::Verb::kStatusJson:
        return done(status_json(monitor_));
      case Command::Verb::kReload:
        return controls_.reload(then_say("Reloaded."));
      case Command::Verb::kScale:
        return controls_.scale(
            number, then_say(std::format("Scaled to {} loop{}.", number, number == 1 ? "" : "s")));
      case Command::Verb::kRestart:
        return controls_.restart(number, then_say(std::format("Restarted loop {}.", number)));
      case Command::Verb::kProfile:
        // A loop that has been scaled away may still be draining.
        if (const ProcessRecord* process = table_.process_of(number);
            process && static_cast<size_t>(number) < table_.loops().size()) {
          return profiles_.take(process->pid, command.duration, done);
        }
        return done(fail("", std::format("loop {} is not running", number)));
    }
  }

  io::Loop& loop_;
  const LoopTable& table_;
  Controls& controls_;
  // Before the sockets, so that they are closed while this waits for its reader.
  std::unique_ptr<SharedOutputs> outputs_;
  Monitor monitor_;
  BulkheadKeeper bulkheads_;
  LiveProfiles profiles_;
  std::unique_ptr<RequestServer> metrics_;
  std::unique_ptr<RequestServer> control_;
};

}  // namespace

Result<std::unique_ptr<Companion>> make_companion(const Settings& settings, io::Loop& loop,
                                                  LoopTable& table, Controls& controls) {
  auto operations = std::make_unique<Operations>(settings, loop, table, controls);
  GYRE_TRY(operations->start(settings));
  return operations;
}

}  // namespace gyre::serve
