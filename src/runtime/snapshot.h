#pragma once

#include "base/bytes.h"
#include "base/result.h"
#include "engine/image.h"

namespace gyre::runtime {

// Given an image with only sources, runs lib/boot/boot, snapshots the heap, compiles every
// module and returns the whole image, serialised.
Result<ByteBuffer> complete_image(engine::Image& image);

}  // namespace gyre::runtime
