#include "serve/metrics/monitor.h"

#include "serve/topics.h"
#include "serve/words.h"

namespace gyre::serve {
namespace {

constexpr size_t kMostStalls = 50;
constexpr size_t kMostHappenings = 100;
constexpr size_t kLongestHappening = 4096;
constexpr Millis kSampleEvery = 1000;
constexpr Millis kRefreshWait = 500;
constexpr Millis kBlocked = 100;

template <class T>
void add_latest(std::deque<T>& all, T latest, size_t most) {
  if (all.size() == most) all.pop_back();
  all.push_front(std::move(latest));
}

}  // namespace

Monitor::Monitor(io::Loop& loop, const LoopTable& table, std::function<void(int)> ask_for_metrics)
    : table_(table),
      ask_for_metrics_(std::move(ask_for_metrics)),
      sample_timer_(loop, [this] { sample(); }),
      refresh_timer_(loop, [this] { end_refresh(); }) {}

void Monitor::start_sampling() {
  sample();
  sample_timer_.start(kSampleEvery, kSampleEvery);
}

void Monitor::sample() {
  const int64_t time = wall_time();
  history_.add(time, read_sums(table_), read_loops(table_));
  blocked_.forget_before(time - kRemembered);
}

void Monitor::on_stall(const Stall& stall) {
  const auto known = std::ranges::find_if(stalls_, [&](const Stall& each) {
    return each.pid == stall.pid && each.began == stall.began;
  });
  if (known == stalls_.end()) return add_latest(stalls_, stall, kMostStalls);
  *known = stall;
}

void Monitor::on_news(int pid, std::string_view news) {
  const std::string_view subject = take_until(news, '\n');
  if (subject == topic::kStacks) blocked_.add(wall_time(), news);
  if (subject == topic::kMetrics) update_application(pid, news);
}

void Monitor::on_report(std::string_view text, Event event) {
  if (event.name.empty()) return;
  add_latest(
      happenings_,
      {wall_time(), std::string(event.name), printable_lines(text.substr(0, kLongestHappening))},
      kMostHappenings);
}

void Monitor::on_end(int pid) {
  for (Stall& stall : stalls_) stall.ended |= stall.pid == pid;
  application_.on_end(pid);
  warned_.erase(pid);
  stop_awaiting(pid);
}

void Monitor::update_application(int pid, std::string_view text) {
  for (const ProcessRecord& process : table_.processes()) {
    if (process.pid != pid || process.phase() == Phase::kGone) continue;
    const std::string bad = application_.update(pid, process.loop, text);
    if (bad.empty() || !warned_.insert(pid).second) continue;
    log("a line of the application's metrics is not valid, and was left out: " +
            printable(bad.substr(0, 200)),
        {"metrics-failed", process.loop, pid});
  }
  stop_awaiting(pid);
}

void Monitor::refresh_application(std::function<void()> done) {
  scrapes_.push_back(std::move(done));
  if (scrapes_.size() > 1) return;
  for (const ProcessRecord& process : table_.processes()) {
    const Phase phase = process.phase();
    if (phase != Phase::kServing && phase != Phase::kRetiring && phase != Phase::kDraining)
      continue;
    const int pid = process.pid;
    if (process.in_callback < kBlocked && !application_.is_silent(pid)) awaited_.insert(pid);
    ask_for_metrics_(pid);
  }
  if (awaited_.empty()) return end_refresh();
  refresh_timer_.start(kRefreshWait);
}

void Monitor::stop_awaiting(int pid) {
  if (awaited_.erase(pid) > 0 && awaited_.empty()) end_refresh();
}

void Monitor::end_refresh() {
  refresh_timer_.stop();
  awaited_.clear();
  for (const auto& done : std::exchange(scrapes_, {})) done();
}

}  // namespace gyre::serve
