export { judge, type JudgeOptions } from './judge.ts';
export { currentContext, namespaceOfContext } from './kubectl/kubeconfig.ts';
export { coveredByRules, matchesRule, programsIn } from './rules/permission-rules.ts';
export { DEFAULTS as GUARD_DEFAULTS, type GuardSettings } from './settings.ts';
export type { Decision, Verdict } from './verdict.ts';
