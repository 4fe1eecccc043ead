export * from '../index.ts';
export { describeWith } from './describe.ts';
export { atFileEnd } from './file-end.ts';
export { configSnippets } from './snippets.ts';
export {
  apply,
  busybox,
  describeCluster,
  describeNode,
  freshNamespace,
  hasNode,
  kubectl,
  lab,
  live,
} from './shared-cluster.ts';
export { manualPages } from '../repository/files.ts';
export { HELD_OUT, TUNING } from '../retrieval/questions.ts';
export { inTerminal, watchTerminal, type TerminalSize } from './terminal.ts';
export { atTimeLimit } from './time-limit.ts';
