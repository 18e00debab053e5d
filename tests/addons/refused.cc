// Built several ways, none of them a Node-API addon. It says so if any of its code runs.

#include <cstdio>

namespace v8 {
struct Isolate {
  static Isolate* GetCurrent();
};
}  // namespace v8
extern "C" void node_module_register(void*);

[[gnu::constructor]] static void start() {
  std::puts("constructor ran");
#if defined(USE_v8)
  v8::Isolate::GetCurrent();
#elif defined(USE_node)
  node_module_register(nullptr);
#endif
}
