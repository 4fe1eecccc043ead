export * from './definition.ts';
export { serve } from './serve.ts';
export * from './tool-host.ts';
export * from './transport.ts';
