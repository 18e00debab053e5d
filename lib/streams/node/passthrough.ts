import { callableClass } from '../../core/classes/callable';
import { initTransform, Transform, type TransformCallback, type TransformOptions } from './transform';

class PassThroughMembers extends Transform {
  override _transform(chunk: unknown, _encoding: string, callback: TransformCallback): void {
    callback(null, chunk);
  }
}

export type PassThrough = PassThroughMembers;
export const PassThrough = callableClass(function PassThrough(
  this: PassThroughMembers,
  options?: TransformOptions,
): unknown {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  initTransform(this, options);
}, PassThroughMembers);
