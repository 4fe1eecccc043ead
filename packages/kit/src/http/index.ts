export * from './api-client.ts';
export * from './dispatcher.ts';
export * from './exchange.ts';
export * from '../loopback.ts';
export * from './proxy.ts';
export * from './reply.ts';
