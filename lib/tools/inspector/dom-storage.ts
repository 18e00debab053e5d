// The DOMStorage domain. gyre has no web storage of its own, so it shows what a library reports.

import { checkBoolean, checkObject } from '../../core/errors/validate';
import { type Commands, notify, type Params, reporters } from './domain';

const listening = new Set<number>();
/** By whether it is the local one. */
const storages = new Map<unknown, object>();

export const storageCommands: Commands = {
  'DOMStorage.enable': (_, session) => void listening.add(session),
  'DOMStorage.disable': (_, session) => void listening.delete(session),
  'DOMStorage.getDOMStorageItems'({ storageId }) {
    const storage = storages.get((storageId as Params | undefined)?.isLocalStorage) ?? {};
    return { entries: Object.entries(storage).map(([key, value]) => [key, String(value)]) };
  },
};

const passOn = (event: string) => (params: Params) => {
  for (const session of listening) notify(session, `DOMStorage.${event}`, params);
};

export const DOMStorage = reporters({
  domStorageItemAdded: passOn('domStorageItemAdded'),
  domStorageItemRemoved: passOn('domStorageItemRemoved'),
  domStorageItemUpdated: passOn('domStorageItemUpdated'),
  domStorageItemsCleared: passOn('domStorageItemsCleared'),
  registerStorage({ isLocalStorage, storageMap }) {
    checkBoolean(isLocalStorage, 'params.isLocalStorage');
    checkObject(storageMap, 'params.storageMap');
    storages.set(isLocalStorage, storageMap);
  },
});
