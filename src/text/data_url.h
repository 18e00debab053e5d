#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace gyre::text {

struct DataUrl {
  std::string type;  // As it was written, without ";base64". It may not be a valid MIME type.
  ByteBuffer body;
};

// The Fetch standard's "data: URL processor", for a serialized URL. Gives nothing if it has no
// comma, or if its base64 is not valid.
std::optional<DataUrl> parse_data_url(std::string_view href);

}  // namespace gyre::text
