#include "compress/session.h"

#include <array>
#include <tuple>

namespace gyre::compress {
namespace {

// A first guess at how many times larger the output will be.
size_t expected_growth(Format format) {
  const bool encodes = format <= Format::kDeflateRaw || format == Format::kBrotliEncode ||
                       format == Format::kZstdEncode;
  return encodes ? 1 : 6;
}

bool is_reusable(const Settings& settings) {
  const bool brotli =
      settings.format == Format::kBrotliEncode || settings.format == Format::kBrotliDecode;
  // A window size that was read from a header would outlast the reset.
  return !brotli && !settings.dictionary && !settings.pledged_size && settings.window_bits != 0;
}

bool are_alike(const Settings& a, const Settings& b) {
  const auto fields = [](const Settings& of) {
    return std::tie(of.reject_trailing, of.level, of.window_bits, of.memory_level, of.strategy,
                    of.parameters);
  };
  return fields(a) == fields(b);
}

}  // namespace

Result<std::shared_ptr<Session>> Session::create(const Settings& settings) {
  return std::make_shared<Session>(GYRE_TRY(Codec::create(settings)), settings);
}

Session::Session(std::unique_ptr<Codec> codec, const Settings& settings)
    : growth_(expected_growth(settings.format)),
      reject_trailing_(settings.reject_trailing),
      state_({std::move(codec)}) {}

size_t Session::external_size() {
  const auto state = state_.lock();
  return state->codec ? state->codec->memory_size() : 0;
}

Progress Session::pump(State& state, Bytes input, int flush, size_t limit) const {
  Progress progress{.consumed = input.size(), .more = true};
  ByteBuffer& output = progress.output;
  size_t wanted = input.size() * growth_ + input.size() / 128 + 1024;
  while (progress.more && output.size() < limit && !state.error) {
    const size_t offered = std::min(wanted, limit - output.size());
    MutableBytes room = output.reserve(offered).first(offered);
    Result<void> result = state.codec->run(input, room, flush);
    output.commit(offered - room.size());
    wanted = output.size();
    progress.more = room.empty();
    if (!progress.more && !input.empty() && reject_trailing_ && result) {
      result = fail_type("ERR_TRAILING_JUNK_AFTER_STREAM_END",
                         "Trailing junk found after the end of the compressed stream");
    }
    if (!result) state.error = std::move(result.error());
  }
  progress.consumed -= input.size();
  return progress;
}

Result<Progress> Session::step(Bytes input, int flush, size_t limit) {
  const auto state = state_.lock();
  Progress progress = pump(*state, input, flush, limit);
  if (state->error && progress.output.empty()) return Failure(*state->error);
  progress.more |= state->error.has_value();
  return progress;
}

Result<Progress> Session::whole(Bytes input, int flush, size_t limit) {
  const auto state = state_.lock();
  Progress progress = pump(*state, input, flush, limit);
  if (state->error) return Failure(*state->error);
  return progress;
}

Result<void> Session::reset() {
  const auto state = state_.lock();
  if (!state->codec) return Failure(*state->error);
  state->error.reset();
  return state->codec->reset();
}

Result<void> Session::tune(int level, int strategy) {
  const auto state = state_.lock();
  if (state->error) return Failure(*state->error);
  return state->codec->tune(level, strategy);
}

void Session::close() {
  const auto state = state_.lock();
  state->codec.reset();
  state->error = Error{.code = "ERR_INVALID_STATE", .message = "zlib binding closed"};
}

Result<Progress> convert(const Settings& settings, Bytes input, int flush, size_t limit) {
  if (!is_reusable(settings))
    return GYRE_TRY(Session::create(settings))->whole(input, flush, limit);

  constexpr size_t kMaxKeptSize = 2 * 1024 * 1024;
  struct Spare {
    Settings settings;
    std::shared_ptr<Session> session;
  };
  thread_local std::array<Spare, std::to_underlying(Format::kLast) + 1> spares;
  Spare& spare = spares[std::to_underlying(settings.format)];
  if (spare.session && are_alike(spare.settings, settings)) {
    GYRE_TRY(spare.session->reset());
  } else {
    spare.session = GYRE_TRY(Session::create(settings));
    spare.settings = settings;
  }
  Result<Progress> progress = spare.session->whole(input, flush, limit);
  if (spare.session->external_size() > kMaxKeptSize) spare.session.reset();
  return progress;
}

}  // namespace gyre::compress
