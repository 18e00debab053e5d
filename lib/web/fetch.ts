// fetch and the WebSocket client, from undici.

export { CloseEvent, ErrorEvent, FormData, fetch, Headers, Request, Response, WebSocket } from 'undici';
