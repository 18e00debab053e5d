// Generated from src/bindings/fs/watch.cc by `make declarations`. Do not edit.

import type { Path, TextOrBytes } from './fs';
import type { ResourceId } from './resource';

export function watch(
  path: Path,
  recursive: boolean,
  asText: boolean,
  listener: (error: Error | null, renamed: boolean, name: TextOrBytes) => void,
): ResourceId;
