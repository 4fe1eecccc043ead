import { resolve } from 'node:path';
import { createAgent, Records, type Agent, type AgentOptions, type Mode, type ToolSource } from '@bowline/agent';
import { accountName, expandHome, LIFETIME_VARIABLE, UsageError, type Lifetime } from '@bowline/kit';
import { projectInstructions } from './config/agents-files.ts';
import { secretValues } from './config/environment.ts';
import { loadConfig, type Config } from './config/load.ts';
import { withOverrides, type RunOverrides } from './config/run-overrides.ts';
import { sourcesOf } from './config/sources.ts';
import { warn } from './terminal/output.ts';
import { Person } from './terminal/person.ts';

/** How long the servers run, by what started them. Anything else is a single command. */
const LIFETIMES: Readonly<Record<string, Lifetime>> = { chat: 'chat', serve: 'connection', console: 'server' };

export interface AppFlags {
  config?: string | undefined;
  mode?: string | undefined;
  'no-guard'?: boolean | undefined;
  continue?: boolean | undefined;
  resume?: string | undefined;
  http?: string | undefined;
  k8s?: boolean | undefined;
  context?: string | undefined;
  namespace?: string | undefined;
  'allow-writes'?: boolean | undefined;
}

/** Triage and undo name the context and the namespace in their calls, which also suits a server at `k8s.url`. */
function overridesOf(origin: string, flags: AppFlags): RunOverrides {
  const { k8s, context, namespace, 'allow-writes': allowWrites } = flags;
  if (origin === 'triage') return { k8s: true, allowWrites };
  if (origin === 'undo') return { k8s: k8s ?? Boolean(context), allowWrites };
  return { k8s, context, namespace, allowWrites };
}

/** The latest conversation in which the user said something. A lone `bowline call` does not count. */
async function latestConversation(): Promise<string> {
  const records = new Records();
  for (const id of await records.list()) {
    for await (const entry of records.entries(id)) {
      if (entry.type === 'message') return id;
      if (entry.type === 'start' && entry.origin !== 'chat' && entry.origin !== 'prompt') break;
    }
  }
  throw new UsageError('There is no conversation to continue.');
}

/** What the commands of one run share. Each part is made at first need. */
export class App {
  /** Absent without a terminal. */
  readonly person = process.stdin.isTTY && process.stderr.isTTY ? new Person() : undefined;
  readonly flags: AppFlags;
  readonly #origin: string;
  #config: Promise<Config> | undefined;
  #agent: Promise<Agent> | undefined;

  constructor(origin: string, flags: AppFlags) {
    this.#origin = origin;
    this.flags = flags;
  }

  /** The config, read once, with the run's flags laid over it. */
  config(): Promise<Config> {
    const overrides = overridesOf(this.#origin, this.flags);
    this.#config ??= loadConfig(this.flags.config, process.env).then((config) => withOverrides(config, overrides));
    return this.#config;
  }

  /** The run's one agent, which asks at the terminal if there is one. `options` count at the first call only. */
  agent(options: AgentOptions = {}): Promise<Agent> {
    this.#agent ??= this.#newTerminalAgent(options);
    return this.#agent;
  }

  async #newTerminalAgent(options: AgentOptions): Promise<Agent> {
    const { person } = this;
    const answerer = { name: accountName(), route: 'terminal' } as const;
    const asking = { approve: person?.approve, answerer, elicit: person?.fill };
    const agent = await createAgent({ ...(await this.agentOptions(options)), ...asking, ...options });
    if (person) person.keyboard.lift = (text) => agent.lift(text);
    return agent;
  }

  /** Every source that the config switches on. Its servers are told how long they will run. */
  sourcesOf(config: Config): ToolSource[] {
    const lifetime = this.flags.http === undefined ? (LIFETIMES[this.#origin] ?? 'command') : 'server';
    return sourcesOf(config, { ...process.env, [LIFETIME_VARIABLE]: lifetime });
  }

  /** What the config and the flags say about an agent. */
  async agentOptions({ onWarning = warn }: Pick<AgentOptions, 'onWarning'> = {}): Promise<AgentOptions> {
    const { env } = process;
    const { flags } = this;
    const config = await this.config();
    const { model, permissions, guard, workspace, team } = config.settings;
    for (const warning of config.warnings) onWarning(warning);
    const search = { folder: process.cwd(), project: config.project, env, warn: onWarning };
    const talksToModel = this.#origin === 'chat' || this.#origin === 'prompt';
    return {
      model,
      instructions: talksToModel ? await projectInstructions(search) : undefined,
      origin: this.#origin,
      resume: flags.continue ? await latestConversation() : flags.resume,
      sources: this.sourcesOf(config),
      secrets: secretValues(config, env),
      permissions: { ...permissions, mode: (flags.mode as Mode | undefined) ?? permissions.mode },
      guard: {
        ...guard,
        kubectlRules: !flags['no-guard'],
        cwd: resolve(expandHome((workspace as { root: string }).root, env)),
      },
      secondApprover: team?.second_approver,
      onWarning,
    };
  }

  /** Gives the terminal back, and closes the run's agent. */
  async close(): Promise<void> {
    this.person?.keyboard.release();
    const agent = await this.#agent?.catch(() => undefined);
    await agent?.close();
  }
}
