export { CustomEvent, Event, trusted } from '../../core/events/event';
export { kMakeEvent, NodeEventTarget } from '../../core/events/node-target';
export { kListenersChanged } from '../../core/events/registry';
export { defineEventHandler, EventTarget, isEventTarget } from '../../core/events/target';
