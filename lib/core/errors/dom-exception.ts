import { defineCodec } from '../classes/codecs';
import { defineConstants, exposeInterface } from '../classes/web-interface';
import { ERR_INVALID_THIS } from './common';

// Web IDL's table, in the order of the codes from 1. Three constants no longer have a name.
const LEGACY_CODES: [constant: string, name?: string][] = [
  ['INDEX_SIZE_ERR', 'IndexSizeError'],
  ['DOMSTRING_SIZE_ERR'],
  ['HIERARCHY_REQUEST_ERR', 'HierarchyRequestError'],
  ['WRONG_DOCUMENT_ERR', 'WrongDocumentError'],
  ['INVALID_CHARACTER_ERR', 'InvalidCharacterError'],
  ['NO_DATA_ALLOWED_ERR'],
  ['NO_MODIFICATION_ALLOWED_ERR', 'NoModificationAllowedError'],
  ['NOT_FOUND_ERR', 'NotFoundError'],
  ['NOT_SUPPORTED_ERR', 'NotSupportedError'],
  ['INUSE_ATTRIBUTE_ERR', 'InUseAttributeError'],
  ['INVALID_STATE_ERR', 'InvalidStateError'],
  ['SYNTAX_ERR', 'SyntaxError'],
  ['INVALID_MODIFICATION_ERR', 'InvalidModificationError'],
  ['NAMESPACE_ERR', 'NamespaceError'],
  ['INVALID_ACCESS_ERR', 'InvalidAccessError'],
  ['VALIDATION_ERR'],
  ['TYPE_MISMATCH_ERR', 'TypeMismatchError'],
  ['SECURITY_ERR', 'SecurityError'],
  ['NETWORK_ERR', 'NetworkError'],
  ['ABORT_ERR', 'AbortError'],
  ['URL_MISMATCH_ERR', 'URLMismatchError'],
  ['QUOTA_EXCEEDED_ERR', 'QuotaExceededError'],
  ['TIMEOUT_ERR', 'TimeoutError'],
  ['INVALID_NODE_TYPE_ERR', 'InvalidNodeTypeError'],
  ['DATA_CLONE_ERR', 'DataCloneError'],
];

// Not private fields, which would go on the object that the constructor discards.
const details = new WeakMap<object, { name: string; message: string }>();

function detailsOf(exception: object): { name: string; message: string } {
  const found = details.get(exception);
  if (found === undefined) throw ERR_INVALID_THIS('DOMException');
  return found;
}

export interface DOMException extends Error {}

export class DOMException {
  constructor(message: unknown = '', options: string | { name?: string; cause?: unknown } = 'Error') {
    const isObject = typeof options === 'object' && options !== null;
    const name = isObject ? ('name' in options ? options.name : 'Error') : options;
    // A true error, which Error.isError() knows, though the class does not extend Error.
    const exception = Reflect.construct(Error, [undefined, isObject ? options : undefined], new.target);
    details.set(exception, { message: `${message}`, name: `${name}` });
    // biome-ignore lint/correctness/noConstructorReturn: see above
    return exception as DOMException;
  }

  get name(): string {
    return detailsOf(this).name;
  }

  get message(): string {
    return detailsOf(this).message;
  }

  get code(): number {
    const { name } = detailsOf(this);
    return LEGACY_CODES.findIndex((entry) => entry[1] === name) + 1;
  }
}
Object.setPrototypeOf(DOMException.prototype, Error.prototype);
exposeInterface(DOMException, 'DOMException');
defineConstants(DOMException, Object.fromEntries(LEGACY_CODES.map(([constant], index) => [constant, index + 1])));

function amountOf(value: unknown, name: string): number | null {
  if (value === undefined) return null;
  const amount = +(value as number);
  if (!Number.isFinite(amount))
    throw new TypeError(`Cannot convert options.${name} to a double: the value is not finite`);
  if (amount < 0) throw new RangeError(`options.${name} must not be negative`);
  return amount;
}

export class QuotaExceededError extends DOMException {
  readonly #quota: number | null;
  readonly #requested: number | null;

  constructor(message: unknown = '', options: { quota?: number; requested?: number } | undefined = undefined) {
    super(message, 'QuotaExceededError');
    this.#quota = amountOf(options?.quota, 'quota');
    this.#requested = amountOf(options?.requested, 'requested');
    if (this.#quota !== null && this.#requested !== null && this.#requested < this.#quota)
      throw new RangeError('options.requested must not be less than options.quota');
  }

  get quota(): number | null {
    return this.#quota;
  }

  get requested(): number | null {
    return this.#requested;
  }
}
exposeInterface(QuotaExceededError, 'QuotaExceededError');

defineCodec(module.id, DOMException, {
  isGenuine: (exception) => details.has(exception),
  pack: ({ name, message, stack }) => ({ name, message, stack }),
  unpack: ({ name, message, stack }) => Object.assign(new DOMException(message, name), { stack }),
});
defineCodec(module.id, QuotaExceededError, {
  pack: ({ message, stack, quota, requested }) => ({
    message,
    stack,
    quota: quota ?? undefined,
    requested: requested ?? undefined,
  }),
  unpack: ({ message, stack, ...amounts }) => Object.assign(new QuotaExceededError(message, amounts), { stack }),
});
