import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { TestClient } from '@bowline/kit/testing';
import { apply, busybox, kubectl, lab } from '@bowline/lab/testing';
import { connectK8s } from './connect.ts';

export const PROGRAM = join(import.meta.dirname, '../../bin/bowline-k8s.js');

export const planIdOf = (text: string): string | undefined => /\nplan: (\w+)$/.exec(text)?.[1];
export const changeIdOf = (text: string): string | undefined => /\nchange: (\w+)$/.exec(text)?.[1];

export interface Writer extends TestClient {
  /** Its XDG_STATE_HOME. */
  state: string;
  plan: (args: object) => Promise<string>;
  /** Plans and applies, as a model under another host would. */
  write: (args: object) => Promise<{ plan: string; result: string; change: string | undefined }>;
  undo: (change?: string) => ReturnType<Writer['write']>;
}

export const newStateFolder = (): string => join(homedir(), `state-${randomUUID()}`);

export function writerOn(client: TestClient, state: string): Writer {
  const plan: Writer['plan'] = (args) => client.text('k8s_plan', args);
  const write: Writer['write'] = async (args) => {
    const shown = await plan(args);
    const result = await client.text('k8s_apply', { ...args, plan: planIdOf(shown) });
    return { plan: shown, result, change: changeIdOf(result) };
  };
  return { ...client, state, plan, write, undo: (change) => write({ action: 'undo', change }) };
}

/** A client that may write, with a state folder of its own unless it is given one. */
export async function connectWriter(section: object = {}, state = newStateFolder()): Promise<Writer> {
  const options = { confirm: 'host', env: { XDG_STATE_HOME: state } } as const;
  return writerOn(await connectK8s({ allow_writes: true, ...section }, options), state);
}

export const manifestOf = (...objects: object[]): string =>
  objects.map((object) => JSON.stringify(object)).join('\n---\n');

export const configMap = (name: string, data: object, metadata: object = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export function workload(
  name: string,
  { kind = 'Deployment', script = 'sleep 3600', container = {}, spec = {}, metadata = {} } = {},
) {
  const template = { metadata: { labels: { app: name } }, spec: busybox(script, container) };
  const count = kind === 'DaemonSet' ? {} : { replicas: 0 };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, ...metadata },
    spec: { ...count, selector: { matchLabels: { app: name } }, template, ...spec },
  };
}

/** A namespaced custom kind, Widget, whose scale is `spec.size`. */
export function widgetDefinition(group: string) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const subresources = { status: {}, scale: { specReplicasPath: '.spec.size', statusReplicasPath: '.status.size' } };
  const versions = [{ name: 'v1', served: true, storage: true, schema, subresources }];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: { group, scope: 'Namespaced', names: { plural: 'widgets', kind: 'Widget' }, versions },
  };
}

export const object = (apiVersion: string, kind: string, name: string, rest: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...rest,
});

export const service = (name: string, spec: object = {}) =>
  object('v1', 'Service', name, { spec: { ports: [{ port: 80 }], ...spec } });

export const applying = (...objects: object[]) => ({ action: 'apply', manifest: manifestOf(...objects) });
export const deleting = (kind: string, name: string) => ({ action: 'delete', kind, name });
export const patching = (kind: string, name: string, patch: object) => ({
  action: 'patch',
  kind,
  name,
  patch: JSON.stringify(patch),
});

/** A plan's `!` lines. */
export const warningsIn = (plan: string): string[] => plan.split('\n').filter((line) => line.startsWith('! '));
/** What a plan says of its undo. */
export const verdictIn = (plan: string): string | undefined => plan.split('\n').at(-2);

/** A kubeconfig for a new service account that may do only this, in its namespace. */
export async function kubeconfigWithRules(namespace: string, name: string, rules: object[]): Promise<string> {
  const rbac = 'rbac.authorization.k8s.io';
  const binding = {
    roleRef: { apiGroup: rbac, kind: 'Role', name },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  };
  await apply(
    [
      object('v1', 'ServiceAccount', name),
      object(`${rbac}/v1`, 'Role', name, { rules }),
      object(`${rbac}/v1`, 'RoleBinding', name, binding),
    ],
    namespace,
  );
  const token = (await kubectl(['create', '-n', namespace, 'token', name])).trim();
  const clusters = [{ name: 'lab', cluster: { server: lab.server, 'certificate-authority': lab.caFile } }];
  const users = [{ name, user: { token } }];
  const contexts = [{ name, context: { cluster: 'lab', user: name } }];
  const path = join(homedir(), `kubeconfig-${randomUUID()}`);
  await writeFile(path, JSON.stringify({ 'current-context': name, clusters, users, contexts }));
  return path;
}
