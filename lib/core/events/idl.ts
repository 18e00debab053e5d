import { type InspectOptions, inspectInner } from '../classes/web-interface';

export function defineConstants(Class: { prototype: object }, constants: Record<string, number>): void {
  for (const [name, value] of Object.entries(constants)) {
    for (const owner of [Class, Class.prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
  }
}

/** For a custom inspector: the name of the object's class, followed by `fields`. */
export function showFields(owner: object, fields: object, depth: number, options: InspectOptions): string {
  const { name } = owner.constructor;
  return depth < 0 ? name : `${name} ${inspectInner(fields, options)}`;
}
