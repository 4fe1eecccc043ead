// The agent's tests depend on the lab, so the lab cannot list the agent as a dependency. It loads the agent's build.
import { pathToFileURL } from 'node:url';
import type * as AgentPackage from '../../../agent/src/index.ts';
import { repositoryPath } from '../paths.ts';

export type { AgentEvent, ModelSettings } from '../../../agent/src/index.ts';

export function loadAgentPackage(): Promise<typeof AgentPackage> {
  return import(pathToFileURL(repositoryPath('packages/agent/dist/index.js')).href) as Promise<typeof AgentPackage>;
}
