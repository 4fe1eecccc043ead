import type { Team } from '@bowline/agent';
import type { Caller } from '@bowline/kit';
import type { ConsoleConfig } from '../config.ts';
import type { Incidents } from '../incidents/incidents.ts';
import type { Limits } from '../limits/limits.ts';
import type { Conversations } from './conversations.ts';

/** What the app's config says beside its `console` section. */
export interface AppSettings {
  /** As `provider/name`, if the config names a model. */
  model: string | undefined;
  /** The rules of `permissions.deny`. */
  deny: readonly string[];
  /** The namespaces that `k8s.scope` names one by one. */
  namespaces: readonly string[];
}

/** What the steps of an incident work with. */
export interface Services {
  team: Team;
  incidents: Incidents;
  conversations: Conversations;
  config: ConsoleConfig;
  app: AppSettings;
  limits: Limits;
  /** Whether a caller from before a restart may still ask for changes. */
  mayStillAsk: (caller: Caller) => boolean;
  /** Fires when the console stops. A step then leaves the incident as it is, for the next start. */
  signal: AbortSignal;
}
