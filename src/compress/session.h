#pragma once

#include "base/guarded.h"
#include "compress/codec.h"

namespace gyre::compress {

struct Progress {
  ByteBuffer output;
  size_t consumed = 0;
  // Call again, with the input that is left. If not, whatever is left follows the stream's end.
  bool more = false;
};

// A codec with its output's memory managed. Calls from several threads take turns.
class Session {
 public:
  static Result<std::shared_ptr<Session>> create(const Settings& settings);
  Session(std::unique_ptr<Codec> codec, const Settings& settings);

  // Writes up to `limit` bytes. What was decoded before an error is returned first.
  Result<Progress> step(Bytes input, int flush, size_t limit);
  // The same, for a caller with no use for a part.
  Result<Progress> whole(Bytes input, int flush, size_t limit);

  Result<void> reset();
  Result<void> tune(int level, int strategy);
  // Frees the codec now. Any later use fails.
  void close();

  size_t external_size();

 private:
  struct State {
    std::unique_ptr<Codec> codec;
    std::optional<Error> error;
  };

  Progress pump(State& state, Bytes input, int flush, size_t limit) const;

  const size_t growth_;
  const bool reject_trailing_;
  Guarded<State> state_;
};

// Session::whole() on a new stream. Each thread keeps its last small codec for the next call,
// since making one costs more than a short input does.
Result<Progress> convert(const Settings& settings, Bytes input, int flush, size_t limit);

}  // namespace gyre::compress
