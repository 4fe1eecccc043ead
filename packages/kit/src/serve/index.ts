export * from './definition.ts';
export { bearerToken, isSameToken } from './http/authorize.ts';
export { isOwnAccount } from './http/peer.ts';
export * from './http/requests.ts';
export { HttpError, sendError, sendJson } from './http/responses.ts';
export { serve } from './serve.ts';
export * from './tool-host.ts';
export * from './transport.ts';
