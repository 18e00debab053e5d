// Built several ways, none of which gyre can load. It says so if any of its code runs.

#include <cstdio>

namespace v8 {
struct Object {
  static void GetIsolate();  // Only older versions of V8 have it.
};
}  // namespace v8
namespace node {
int Start(int, char**);
}

[[gnu::constructor]] static void start() {
  std::puts("constructor ran");
#if defined(USE_v8)
  v8::Object::GetIsolate();
#elif defined(USE_node)
  node::Start(0, nullptr);
#endif
}
