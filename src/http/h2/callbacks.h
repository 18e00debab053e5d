#pragma once

#include "http/h2/session.h"

namespace gyre::http::h2 {

// Each takes the Session as its user data.
const nghttp2_session_callbacks* session_callbacks();
const nghttp2_data_provider2* body_provider();

}  // namespace gyre::http::h2
