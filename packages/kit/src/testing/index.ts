export * from './catalogue.ts';
export * from './client.ts';
export * from './encodings.ts';
export * from './files.ts';
export * from './oauth-client.ts';
export * from './servers.ts';
