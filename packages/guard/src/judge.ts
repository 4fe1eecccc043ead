import { INSTEAD, judgeKubectl } from './kubectl/findings.ts';
import { mentionsIrreversible } from './kubectl/verbs.ts';
import { destructiveRule, hidesVerb, mayDestroy, RAW_DEVICE } from './rules/destructive.ts';
import { hasSideEffects, isReadOnly } from './rules/read-only.ts';
import { DEFAULTS, type GuardSettings, kubectlNames } from './settings.ts';
import type { Line } from './shell/command.ts';
import { readLine, spellings, TooComplex } from './shell/read.ts';
import { type Finding, shown, strictness, type Verdict } from './verdict.ts';

export interface JudgeOptions {
  /** The `guard` section. A key left out has its default. */
  config?: Partial<GuardSettings>;
  /** The environment and folder that the line would run in. `HOME` and `KUBECONFIG` are used. */
  env: Readonly<Record<string, string | undefined>>;
  cwd: string;
  /** Keeps `ctx#` names stable; use one for each conversation. The default lasts as long as the process. */
  salt?: string;
  /** The line runs on another machine, so every context is production. */
  remote?: boolean;
  /** `false` switches the kubectl rules off, and leaves the others on. */
  kubectlRules?: boolean;
}

let processSalt: string | undefined;

function contextAlias(context: string, givenSalt: string | undefined): string {
  // Loaded late, since most lines name no context and the hook starts before each.
  const { createHmac, randomUUID } = process.getBuiltinModule('node:crypto');
  const salt = givenSalt ?? (processSalt ??= randomUUID());
  return `ctx#${createHmac('sha256', salt).update(context).digest('hex').slice(0, 8)}`;
}

function findingsOf(text: string, line: Line, kubectl: ReadonlySet<string>, options: JudgeOptions): Finding[] {
  const { config, env, cwd, kubectlRules = true } = options;
  const localContexts = config?.local_contexts ?? DEFAULTS.local_contexts;
  const { findings, doubts } = kubectlRules
    ? judgeKubectl(line, localContexts, { env, cwd, kubectl })
    : { findings: [], doubts: [] };

  for (const command of line.commands) {
    const rule = destructiveRule(command, line.looseFlags);
    const explain = (): string => `This \`${shown(command.program)}\` command ${rule?.does}.`;
    if (rule) findings.push({ decision: 'ask', rule: 'destructive', explain });
    else if (hidesVerb(command)) doubts.push(`the verb of \`${command.program}\` cannot be told`);
  }

  const device = line.sideEffects.find(({ kind, name }) => kind === 'file' && RAW_DEVICE.test(name));
  if (device) {
    const explain = (): string => `The line writes straight to ${shown(device.name)}.`;
    findings.push({ decision: 'ask', rule: 'destructive', explain });
  }

  const doubt = line.doubts[0] ?? doubts[0];
  if (doubt === undefined) return findings;
  const cause = `The line cannot be judged, because ${shown(doubt)}`;
  const refused = kubectlRules && spellings(text, line).some(mentionsIrreversible);
  const explain = (): string =>
    refused ? `${cause}, and it holds a verb that cannot be undone. Spell the command out. ${INSTEAD}` : `${cause}.`;
  return [...findings, { decision: refused ? 'deny' : 'ask', rule: 'unknown', explain }];
}

const MAX_REASONS = 3;

function verdictOf(findings: Finding[], readOnly: boolean, { config, salt }: JudgeOptions): Verdict {
  const [worst] = findings.toSorted((a, b) => strictness(b.decision) - strictness(a.decision));
  if (!worst) {
    const reason = readOnly ? 'The line only reads.' : 'No rule objects to the line.';
    return { decision: 'allow', reason, modelReason: reason, rule: 'none', readOnly };
  }
  const explain = (nameContext: (context: string) => string): string => {
    const reasons = new Set<string>();
    for (const finding of findings) {
      if (finding.decision === worst.decision && reasons.size < MAX_REASONS) reasons.add(finding.explain(nameContext));
    }
    return [...reasons].join(' ');
  };
  const reason = explain((context) => `"${shown(context)}"`);
  const modelReason = config?.show_context_names ? reason : explain((context) => contextAlias(context, salt));
  return { decision: worst.decision, reason, modelReason, rule: worst.rule, readOnly: false };
}

/** The strictest verdict on any command that the line would run. Runs nothing; reads kubeconfigs when a verdict turns on one. */
export function judge(text: string, options: JudgeOptions): Verdict {
  const kubectl = kubectlNames(options.config);
  let line: Line;
  try {
    const has = (program: string): boolean => kubectl.has(program) || mayDestroy(program);
    line = readLine(text, { kubectl, has }, options.remote ? 'remote' : 'here');
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    const explain = (): string => `The line cannot be judged, because ${error.message}. Split it up.`;
    return verdictOf([{ decision: 'deny', rule: 'limit', explain }], false, options);
  }
  const readOnly =
    !hasSideEffects(line) && line.commands.every((command) => command.place === 'here' && isReadOnly(command, kubectl));
  return verdictOf(findingsOf(text, line, kubectl, options), readOnly, options);
}
