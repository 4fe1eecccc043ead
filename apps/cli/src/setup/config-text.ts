// The text of the config that `bowline init` writes.
import type { ModelSettings } from '@bowline/agent';
import { isJsonObject, setInConfig } from '@bowline/kit';

export interface K8sChoice {
  enabled: true;
  context?: string | undefined;
  scope: { contexts: string[] };
  allow_writes: string[] | false;
  prometheus?: { url: string } | false | undefined;
}

export interface MonitoringChoice {
  enabled: true;
  prometheus?: { url: string } | undefined;
  alertmanager?: { url: string } | undefined;
  allow_writes: boolean;
}

export interface SshChoice {
  enabled: true;
  from_ssh_config: string[];
  allow_reads: string[] | false;
}

/** The sections that the user's answers gave. */
export interface Choices {
  model?: ModelSettings | undefined;
  k8s?: K8sChoice | undefined;
  monitoring?: MonitoringChoice | undefined;
  ssh?: SshChoice | undefined;
  workspace?: { enabled: boolean } | undefined;
}

export type Section = keyof Choices;

const EXAMPLE_MODEL = { provider: 'openai-compatible', name: 'qwen3', base_url: 'http://127.0.0.1:11434/v1' };

const givenEntries = (section: object): [string, unknown][] =>
  Object.entries(section).filter(([, value]) => value !== undefined);

/** JSON on one line, spaced as a person writes it. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const entries = givenEntries(value).map(([key, item]) => `${JSON.stringify(key)}: ${inline(item)}`);
  return `{ ${entries.join(', ')} }`;
}

/** A new config. With no choices, it is a template. */
export function firstConfig({ model, k8s, monitoring, ssh, workspace }: Choices): string {
  return `// Bowline's config. "bowline doctor" checks it. A secret is only ever named (*_env), never written here.
{
  // With no model here, the first of ANTHROPIC_API_KEY, OPENAI_API_KEY and GEMINI_API_KEY that is set chooses one.
  ${model ? '' : '// '}"model": ${inline(model ?? EXAMPLE_MODEL)},

  // The mode is plan, default, accept-edits or auto. In none of them does a cluster write run unasked.
  "permissions": { "mode": "default", "deny": [], "ask": [], "allow": [] },

  // Reads through your kubeconfig: every context, or those in scope.contexts. allow_writes is true, or a list of contexts.
  // A cluster's Prometheus is found by its Service's labels, unless "prometheus" is false or names another.
  "k8s": ${inline(k8s ?? { enabled: false, allow_writes: false })},

  // Alerts, metrics and stored logs. Each of prometheus, alertmanager and logs is { "url": "https://…" }.
  "monitoring": ${inline(monitoring ?? { enabled: false, allow_writes: false })},

  // from_ssh_config lists aliases of ~/.ssh/config. One of "hosts" is { "name": "web1", "addr": "web1.example.com", "user": "ops" }.
  "ssh": ${inline({ enabled: false, ...ssh, hosts: [] })},

  // A corpus is { "name": "runbooks", "enabled": true, "description": "Our runbooks.", "path": "~/runbooks" }.
  "rag": { "corpora": [] },

  "search": { "enabled": false },

  // The files of the folder that you start in, and a sandboxed shell.
  "workspace": ${inline(workspace ?? { enabled: true })},

  // Bowline's own skill for working an incident, and folders of yours.
  "skills": { "bundled": true, "paths": [] }
}
`;
}

/** The text of a config that is there already, with the choices added. It goes key by key, so that every comment stays. */
export function configWith(text: string, choices: Choices): string {
  let changed = text;
  // Each new key goes to the front, so the last is set first.
  for (const [name, section] of givenEntries(choices).toReversed()) {
    for (const [key, value] of givenEntries(section as object).toReversed())
      changed = setInConfig(changed, [name, key], value);
  }
  return changed;
}
