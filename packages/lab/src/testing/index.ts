export * from '../index.ts';
export { describeWith } from './describe.ts';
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
