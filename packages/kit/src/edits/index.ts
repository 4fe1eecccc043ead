// Editing a text file whose secrets are masked, for the workspace and for remote machines.
export type { Span } from '../redaction/spans.ts';
export * from './diff.ts';
export * from './editable-text.ts';
export { overlapsSpan, stayHidden } from './hidden-spans.ts';
export * from './replace.ts';
