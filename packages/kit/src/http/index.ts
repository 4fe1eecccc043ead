export * from './dispatcher.ts';
export * from './loopback.ts';
export * from './proxy.ts';
export * from './reply.ts';
