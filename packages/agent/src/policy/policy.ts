import { coveredByRules, judge, matchesRule, type GuardSettings, type Verdict } from '@bowline/guard';
import { ConfigError, type Effect } from '@bowline/kit';
import type { Entry } from '../catalogue/catalogue.ts';
import type { JsonObject } from '../sources/source.ts';
import { idleRule, namesTool, parseRule, type Rule } from './rules.ts';

export const MODES = ['plan', 'default', 'accept-edits', 'auto'] as const;
export type Mode = (typeof MODES)[number];

const RUNS_UNASKED: Record<Mode, readonly Effect[]> = {
  plan: ['read'],
  default: ['read'],
  'accept-edits': ['read', 'edit'],
  auto: ['read', 'edit', 'write'],
};

export interface Permissions {
  mode?: Mode;
  deny?: readonly string[];
  ask?: readonly string[];
  allow?: readonly string[];
}

export interface GuardOptions extends Partial<GuardSettings> {
  /** `false` switches the kubectl rules off, which is recorded. */
  kubectlRules?: boolean;
  /** Where commands run. */
  cwd?: string;
}

export interface Decision {
  action: 'allow' | 'ask' | 'deny';
  /** Of this call: a shell's depends on its command line. */
  effect: Effect;
  /** What decided, such as `deny: k8s_*`, `guard: kubectl`, `always-ask` or `mode: plan`. */
  rule: string;
  /** For a person. */
  reason: string;
  /** The same for a model, which is not told the names of contexts. */
  modelReason: string;
}

const quoted = (word: unknown): string => `'${String(word).replaceAll("'", String.raw`'\''`)}'`;

export function commandLineOf({ command }: JsonObject): string | undefined {
  if (Array.isArray(command)) return command.map(quoted).join(' ');
  return typeof command === 'string' ? command : undefined;
}

export function checkMode(mode: string): Mode {
  const known = MODES.find((candidate) => candidate === mode);
  if (!known) throw new ConfigError(`There is no mode "${mode}". There are: ${MODES.join(', ')}.`);
  return known;
}

/** A refusal beats a question, which beats an `allow` rule, which beats the mode's own question. */
export class Policy {
  mode: Mode;
  readonly #rules: Record<'deny' | 'ask' | 'allow', Rule[]>;
  readonly #guard: GuardOptions;
  readonly #salt: string;
  readonly #remembered = new Set<string>();

  constructor({ mode = 'default', deny = [], ask = [], allow = [] }: Permissions, guard: GuardOptions, salt: string) {
    this.mode = checkMode(mode);
    this.#rules = { deny: deny.map(parseRule), ask: ask.map(parseRule), allow: allow.map(parseRule) };
    this.#guard = guard;
    this.#salt = salt;
  }

  /** Whether every call of the tool is denied, so that the model is not shown it. */
  hides(entry: Entry): boolean {
    return this.#catching('deny', entry, undefined) !== undefined;
  }

  idleRules(entries: Entry[]): string[] {
    return Object.entries(this.#rules).flatMap(([list, rules]) =>
      rules.flatMap((rule) => idleRule(rule, list, entries) ?? []),
    );
  }

  /** For the rest of this conversation: the tool, or of a shell this very command line. */
  remember(entry: Entry, args: JsonObject): void {
    this.#remembered.add(memoryKey(entry, args));
  }

  decide(entry: Entry, args: JsonObject): Decision {
    const line = commandLineOf(args);
    const verdict = this.#judge(entry, line);
    const { sandboxed = false, effect: listed } = entry.tool;
    const effect = verdict?.decision === 'ask' ? 'always-ask' : verdict?.readOnly && sandboxed ? 'read' : listed;
    const decision = (action: Decision['action'], rule: string, reason: string, modelReason = reason): Decision => ({
      action,
      effect,
      rule,
      reason,
      modelReason,
    });
    const byGuard = (found: Verdict): Decision =>
      decision(found.decision, `guard: ${found.rule}`, found.reason, found.modelReason);

    const denying = this.#catching('deny', entry, line);
    if (denying) return decision('deny', `deny: ${denying.text}`, `The rule "${denying.text}" denies it.`);
    if (verdict?.decision === 'deny') return byGuard(verdict);
    if (this.mode === 'plan' && effect !== 'read')
      return decision('deny', 'mode: plan', 'In plan mode only reads run.');

    if (verdict?.decision === 'ask') return byGuard(verdict);
    if (effect === 'always-ask') return decision('ask', 'always-ask', 'Each call of this tool needs a person’s yes.');
    const asking = this.#catching('ask', entry, line);
    if (asking) return decision('ask', `ask: ${asking.text}`, `The rule "${asking.text}" asks for a yes.`);

    const allowing = this.#allowing(entry, line);
    if (allowing) return decision('allow', `allow: ${allowing}`, `The rule "${allowing}" allows it.`);
    if (this.#remembered.has(memoryKey(entry, args)))
      return decision('allow', 'always allow', 'The user allowed it for this conversation.');
    const runs = RUNS_UNASKED[this.mode].includes(effect);
    const reason = `In ${this.mode} mode ${effect === 'edit' ? 'an' : 'a'} ${effect} ${runs ? 'runs unasked' : 'needs a yes'}.`;
    return decision(runs ? 'allow' : 'ask', `mode: ${this.mode}`, reason);
  }

  #judge(entry: Entry, line: string | undefined): Verdict | undefined {
    const { guarded_tools: guarded = ['bash'], kubectlRules, cwd = process.cwd() } = this.#guard;
    if (line === undefined || !guarded.some((pattern) => namesTool(pattern.toLowerCase(), entry))) return undefined;
    const remote = /(?:^|__)ssh$/.test(entry.name);
    return judge(line, { config: this.#guard, env: process.env, cwd, salt: this.#salt, remote, kubectlRules });
  }

  #catching(list: 'deny' | 'ask', entry: Entry, line: string | undefined): Rule | undefined {
    return this.#rules[list].find(
      ({ tool, command }) =>
        namesTool(tool, entry) && (command === undefined || (line !== undefined && matchesRule(line, command))),
    );
  }

  #allowing(entry: Entry, line: string | undefined): string | undefined {
    const rules = this.#rules.allow.filter(({ tool }) => namesTool(tool, entry));
    const whole = rules.find(({ command }) => command === undefined);
    if (whole || line === undefined || rules.length === 0) return whole?.text;
    const patterns = rules.flatMap(({ command }) => command ?? []);
    if (!coveredByRules(line, patterns, { sandboxed: entry.tool.sandboxed })) return undefined;
    const used = rules.filter(({ command = '' }) => matchesRule(line, command));
    return (used.length > 0 ? used : rules).map(({ text }) => text).join(', ');
  }
}

const memoryKey = ({ name }: Entry, args: JsonObject): string => `${name} ${commandLineOf(args) ?? ''}`;

/** Only the mode's own question can be answered once for all. */
export const canRemember = ({ action, rule }: Decision): boolean => action === 'ask' && rule.startsWith('mode: ');
