#pragma once

#include <v8-context.h>

#include "base/bytes.h"
#include "base/result.h"
#include "engine/image.h"

namespace gyre::runtime {

// Is given each context of the snapshot before any script has run in it.
using PrepareContext = void (*)(v8::Local<v8::Context>);

// Given an image with only sources, runs lib/boot/boot, snapshots the heap, compiles every
// module and returns the whole image, serialised.
Result<ByteBuffer> complete_image(engine::Image& image, PrepareContext prepare_context);

}  // namespace gyre::runtime
