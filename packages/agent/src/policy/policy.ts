import { coveredByRules, GUARD_DEFAULTS, judge, matchesRule, type GuardSettings, type Verdict } from '@bowline/guard';
import { ConfigError, listSome, type Effect } from '@bowline/kit';
import type { CatalogueEntry } from '../catalogue/catalogue.ts';
import type { JsonObject } from '../sources/source.ts';
import { namesTool, parseRule, toolsMatching, whyUnmatched, type Rule } from './rules.ts';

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
  /** For a viewer: no mode or rule lets anything but a read run. */
  readsOnly?: boolean;
}

export interface GuardOptions extends Partial<GuardSettings> {
  /** `false` switches the kubectl rules off, which is recorded. */
  kubectlRules?: boolean;
  /** Where commands run. */
  cwd?: string;
}

export interface Decision {
  action: 'allow' | 'ask' | 'deny';
  /** The effect of this call. For a shell it depends on the command line. */
  effect: Effect;
  /** What decided, for a program. `effect` means an always-ask tool, and `user` an earlier "always". */
  decidedBy: 'rule' | 'guard' | 'effect' | 'mode' | 'user' | 'secrets' | 'server' | 'role';
  /** What decided, for a person, such as `deny: k8s_*`, `guard: kubectl`, `always-ask` or `mode: plan`. */
  rule: string;
  /** Why, for a person. */
  reason: string;
  /** The same for a model, which is not told the names of contexts. */
  modelReason: string;
}

const quoted = (word: unknown): string => `'${String(word).replaceAll("'", String.raw`'\''`)}'`;

/** The `command` argument as one line, if the call has one. */
function commandLineOf({ command }: JsonObject): string | undefined {
  if (Array.isArray(command)) return command.map(quoted).join(' ');
  return typeof command === 'string' ? command : undefined;
}

/** What an "always" is kept under: the tool and, for a shell, the very command line. */
const memoryKey = ({ name }: CatalogueEntry, args: JsonObject): string => `${name} ${commandLineOf(args) ?? ''}`;

function effectOfCall({ tool }: CatalogueEntry, verdict: Verdict | undefined): Effect {
  if (verdict?.decision === 'ask') return 'always-ask';
  if (verdict?.readOnly && tool.sandboxed) return 'read';
  return tool.effect;
}

/**
 * Whether the guard must do without this machine's kubeconfig, and take every context for production. A tool that does
 * not say where it runs counts as remote, unless it is the local shell, which the guard judges by default.
 */
function runsRemotely(entry: CatalogueEntry): boolean {
  return entry.tool.remote ?? !GUARD_DEFAULTS.guarded_tools.some((pattern) => namesTool(pattern, entry));
}

/** Whether a yes to this question may count for the whole conversation. Only the mode's own question allows that. */
export function canRemember({ action, decidedBy }: Decision): boolean {
  return action === 'ask' && decidedBy === 'mode';
}

/** Gives the mode of that name, or throws a `ConfigError`. */
export function checkMode(mode: string): Mode {
  const known = MODES.find((candidate) => candidate === mode);
  if (!known) throw new ConfigError(`There is no mode "${mode}". There are: ${MODES.join(', ')}.`);
  return known;
}

/** Throws a `ConfigError` for a mode or a rule that a policy would not take. */
export function checkPermissions({ mode = 'default', deny = [], ask = [], allow = [] }: Permissions): void {
  checkMode(mode);
  for (const rule of [...deny, ...ask, ...allow]) parseRule(rule);
}

/** Decides calls. A refusal beats a question, which beats an `allow` rule, which beats the mode's own question. */
export class Policy {
  mode: Mode;
  readonly #rules: Record<'deny' | 'ask' | 'allow', Rule[]>;
  readonly #guard: GuardOptions;
  readonly #salt: string;
  readonly #readsOnly: boolean;
  readonly #remembered = new Set<string>();

  constructor(permissions: Permissions, guard: GuardOptions, salt: string) {
    const { mode = 'default', deny = [], ask = [], allow = [], readsOnly = false } = permissions;
    this.#readsOnly = readsOnly;
    this.mode = checkMode(mode);
    this.#rules = { deny: deny.map(parseRule), ask: ask.map(parseRule), allow: allow.map(parseRule) };
    this.#guard = guard;
    this.#salt = salt;
  }

  /** Whether every call of the tool is denied, so that the model is not shown it. */
  hides(entry: CatalogueEntry): boolean {
    return this.#isBeyondRole(entry) || this.#findRule('deny', entry, undefined) !== undefined;
  }

  #isBeyondRole({ tool }: CatalogueEntry): boolean {
    return this.#readsOnly && tool.effect !== 'read';
  }

  /** A warning for each rule that can never apply to these tools. */
  deadRules(entries: CatalogueEntry[]): string[] {
    const unmatched = Object.entries(this.#rules).flatMap(([list, rules]) =>
      rules.flatMap((rule) => whyUnmatched(rule, list, entries) ?? []),
    );
    const overruled = this.#rules.allow.flatMap((rule) => this.#whyOverruled(rule, entries) ?? []);
    return [...unmatched, ...overruled];
  }

  /** Why an `allow` rule can never spare a question, if that is so. */
  #whyOverruled(rule: Rule, entries: CatalogueEntry[]): string | undefined {
    const obstacles = new Set<string>();
    for (const entry of toolsMatching(rule, entries)) {
      const stricter = this.#findRule('deny', entry, rule.command) ?? this.#findRule('ask', entry, rule.command);
      if (stricter) obstacles.add(`the rule "${stricter.text}" comes first`);
      else if (entry.tool.effect === 'always-ask') obstacles.add(`each call of ${entry.name} needs a person’s yes`);
      // A read runs unasked with or without the rule.
      else if (entry.tool.effect !== 'read') return undefined;
    }
    if (obstacles.size === 0) return undefined;
    return `The allow rule "${rule.text}" can never apply: ${listSome([...obstacles], 3)}.`;
  }

  /** Allows the tool for the rest of this conversation. For a shell, it allows only this very command line. */
  remember(entry: CatalogueEntry, args: JsonObject): void {
    this.#remembered.add(memoryKey(entry, args));
  }

  /** Decides a call. The first line that applies wins. */
  decide(entry: CatalogueEntry, args: JsonObject): Decision {
    const line = commandLineOf(args);
    const verdict = this.#askGuard(entry, line);
    const effect = effectOfCall(entry, verdict);
    const decision = (action: Decision['action'], decidedBy: Decision['decidedBy'], rule: string, reason: string) => ({
      action,
      effect,
      decidedBy,
      rule,
      reason,
      modelReason: reason,
    });
    const byGuard = (found: Verdict): Decision => ({
      ...decision(found.decision, 'guard', `guard: ${found.rule}`, found.reason),
      modelReason: found.modelReason,
    });

    const denying = this.#findRule('deny', entry, line);
    if (denying) return decision('deny', 'rule', `deny: ${denying.text}`, `The rule "${denying.text}" denies it.`);
    if (this.#isBeyondRole(entry)) return decision('deny', 'role', 'role: viewer', 'A viewer can only read.');
    if (verdict?.decision === 'deny') return byGuard(verdict);
    if (this.mode === 'plan' && effect !== 'read')
      return decision('deny', 'mode', 'mode: plan', 'In plan mode only reads run.');

    if (verdict?.decision === 'ask') return byGuard(verdict);
    if (effect === 'always-ask')
      return decision('ask', 'effect', 'always-ask', 'Each call of this tool needs a person’s yes.');
    const asking = entry.tool.awaitsAnswer ? undefined : this.#findRule('ask', entry, line);
    if (asking) return decision('ask', 'rule', `ask: ${asking.text}`, `The rule "${asking.text}" asks for a yes.`);

    const allowing = this.#allowingRules(entry, line);
    if (allowing) return decision('allow', 'rule', `allow: ${allowing}`, `The rule "${allowing}" allows it.`);
    if (this.#remembered.has(memoryKey(entry, args)))
      return decision('allow', 'user', 'always allow', 'The user allowed it for this conversation.');

    const rule = `mode: ${this.mode}`;
    const subject = `In ${this.mode} mode ${effect === 'edit' ? 'an' : 'a'} ${effect}`;
    if (RUNS_UNASKED[this.mode].includes(effect)) return decision('allow', 'mode', rule, `${subject} runs unasked.`);
    return decision('ask', 'mode', rule, `${subject} needs a yes.`);
  }

  /** The guard's verdict, if the tool is guarded and the call has a command line. */
  #askGuard(entry: CatalogueEntry, line: string | undefined): Verdict | undefined {
    const { guarded_tools: guarded = GUARD_DEFAULTS.guarded_tools, kubectlRules, cwd = process.cwd() } = this.#guard;
    const isGuarded = guarded.some((pattern) => namesTool(pattern.toLowerCase(), entry));
    if (line === undefined || !isGuarded) return undefined;
    const remote = runsRemotely(entry);
    return judge(line, { config: this.#guard, env: process.env, cwd, salt: this.#salt, remote, kubectlRules });
  }

  /** The first rule of the list that names the tool, and matches any command of the line. */
  #findRule(list: 'deny' | 'ask', entry: CatalogueEntry, line: string | undefined): Rule | undefined {
    return this.#rules[list].find(({ tool, command }) => {
      if (!namesTool(tool, entry)) return false;
      if (command === undefined) return true;
      return line !== undefined && matchesRule(line, command);
    });
  }

  /** The text of the `allow` rules that cover the call. For a command line, they must cover all of its commands. */
  #allowingRules(entry: CatalogueEntry, line: string | undefined): string | undefined {
    const rules = this.#rules.allow.filter(({ tool }) => namesTool(tool, entry));
    const forWholeTool = rules.find(({ command }) => command === undefined);
    if (forWholeTool) return forWholeTool.text;
    if (line === undefined || rules.length === 0) return undefined;

    const patterns = rules.flatMap(({ command }) => command ?? []);
    if (!coveredByRules(line, patterns, { sandboxed: entry.tool.sandboxed })) return undefined;
    const matching = rules.filter(({ command = '' }) => matchesRule(line, command));
    const named = matching.length > 0 ? matching : rules;
    return named.map(({ text }) => text).join(', ');
  }
}
