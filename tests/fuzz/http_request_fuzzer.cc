#include "fuzz.h"
#include "http_messages.h"

GYRE_FUZZER([](std::string_view input) { gyre::fuzz::check_messages(input, {}); })
