export * from '../index.ts';
export { describeWith } from './describe.ts';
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
} from './shared-cluster.ts';
export { manualPages } from '../repository/files.ts';
export { atTimeLimit } from './time-limit.ts';
