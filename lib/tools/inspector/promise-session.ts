import { Session as CallbackSession } from './session';

export class Session extends CallbackSession {
  override post(method: unknown, params?: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      super.post(method, params, (error: unknown, result: unknown) => (error ? reject(error) : resolve(result)));
    });
  }
}
