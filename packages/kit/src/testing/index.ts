export * from './catalogue.ts';
export * from './client.ts';
export * from './servers.ts';
