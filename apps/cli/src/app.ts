import { resolve } from 'node:path';
import { chooseModel, createAgent } from '@bowline/agent';
import type { Agent, AgentOptions, Mode, ModelSettings, ToolSource } from '@bowline/agent';
import type { K8sConfig } from '@bowline/k8s/config';
import { accountName, expandHome, LIFETIME_VARIABLE, type Lifetime } from '@bowline/kit';
import { latestChatHere, titleOfChat } from './past-chats.ts';
import { projectInstructions } from './config/agents-files.ts';
import { requireContext, requireOwnerOfToken } from './config/contexts.ts';
import { secretValues } from './config/environment.ts';
import { loadConfig, type Config } from './config/load.ts';
import { modelSections } from './config/model-sections.ts';
import { withOverrides, type RunOverrides } from './config/run-overrides.ts';
import { sourcesOf } from './config/sources.ts';
import { remark, warn } from './terminal/output.ts';
import { Person } from './terminal/person.ts';

/** How long the servers run, by what started them. Anything else is a single command. */
const LIFETIMES: Readonly<Record<string, Lifetime>> = { chat: 'chat', serve: 'connection', console: 'server' };

export interface AppFlags {
  config?: string | undefined;
  mode?: string | undefined;
  model?: string | undefined;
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

/** What the commands of one run share. Each part is made at first need. */
export class App {
  /** Absent without a terminal. */
  readonly person = process.stdin.isTTY && process.stderr.isTTY ? new Person() : undefined;
  readonly flags: AppFlags;
  readonly #origin: string;
  #configInFiles: Promise<Config> | undefined;
  #resumed: Promise<string | undefined> | undefined;
  #config: Promise<Config> | undefined;
  #agent: Promise<Agent> | undefined;

  constructor(origin: string, flags: AppFlags) {
    this.#origin = origin;
    this.flags = flags;
  }

  /** Whether commands run inside the chat, which goes on after them. */
  get isChat(): boolean {
    return this.#origin === 'chat';
  }

  /** The config as the user's and the project's files have it, read once. */
  configInFiles(): Promise<Config> {
    this.#configInFiles ??= loadConfig(this.flags.config, process.env);
    return this.#configInFiles;
  }

  /** The config, with the run's flags laid over it. */
  config(): Promise<Config> {
    this.#config ??= this.#configWithFlags();
    return this.#config;
  }

  async #configWithFlags(): Promise<Config> {
    const inFiles = await this.configInFiles();
    const overrides = overridesOf(this.#origin, this.flags);
    const config = withOverrides(inFiles, overrides);
    if (overrides.context !== undefined) {
      await requireContext(inFiles, overrides.context);
      await requireOwnerOfToken(inFiles, overrides.context);
    }
    return config;
  }

  /** The model that the run starts with: the one of `--model`, or else the config's. */
  async model(): Promise<ModelSettings | undefined> {
    const config = await this.config();
    const { model } = this.flags;
    return model === undefined ? config.settings.model : chooseModel(model, modelSections(config), process.env);
  }

  /** Starts the Kubernetes server with these settings for the rest of the run, in place of the one that may be running. */
  async restartK8s(k8s: K8sConfig): Promise<void> {
    const [agent, before] = await Promise.all([this.agent(), this.config()]);
    const config = { ...before, settings: { ...before.settings, k8s } };
    const source = this.sourcesOf(config).find(({ name }) => name === 'k8s');
    if (source) await agent.putSource(source);
    this.#config = Promise.resolve(config);
  }

  /** The conversation that `-c` or `--resume` asks for. */
  async #findResumed(): Promise<string | undefined> {
    if (!this.flags.continue) return this.flags.resume;
    const chat = await latestChatHere();
    remark(`This folder’s latest conversation is ${chat.id}: ${titleOfChat(chat)}`);
    return chat.id;
  }

  /**
   * The run's one agent, which asks at the terminal if there is one. `options` count at the first call only. It stays
   * the same object when its conversation, its model or a server is replaced.
   */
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
    const { permissions, guard, workspace, team } = config.settings;
    for (const warning of config.warnings) onWarning(warning);
    const search = { folder: process.cwd(), project: config.project, env, warn: onWarning };
    const talksToModel = this.#origin === 'chat' || this.#origin === 'prompt';
    this.#resumed ??= this.#findResumed();
    return {
      model: await this.model(),
      instructions: talksToModel ? await projectInstructions(search) : undefined,
      origin: this.#origin,
      resume: await this.#resumed,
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
