#pragma once

// The library has sessions, but its header declares them only if asked to.
#define SQLITE_ENABLE_SESSION
#include <sqlite3.h>
