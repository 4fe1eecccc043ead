import { goPeerProgram } from '../peers/kubernetes.ts';
import { bowline, type Server } from '../peers/server.ts';

/** The fewest of the peer's tools with which every incident can be found and repaired. */
const PEER_ESSENTIALS = [
  'events_list',
  'pods_list_in_namespace',
  'pods_log',
  'pods_delete',
  'resources_list',
  'resources_get',
  'resources_create_or_update',
  'resources_scale',
];

type StartCommand = (kubeconfig: string, folder: string) => Promise<Pick<Server, 'command' | 'env'>>;

/** The servers whose tools a model can be given. */
export const TOOLSETS = {
  bowline: async (kubeconfig) => bowline('k8s', { kubeconfig, allow_writes: true }),
  peer: (kubeconfig, folder) => goPeerProgram(kubeconfig, folder),
  'peer-small': (kubeconfig, folder) => goPeerProgram(kubeconfig, folder, PEER_ESSENTIALS),
} satisfies Record<string, StartCommand>;

export type Toolset = keyof typeof TOOLSETS;
