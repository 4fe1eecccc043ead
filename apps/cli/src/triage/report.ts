import type { Agent } from '@bowline/agent';
import { ConfigError, MAX_WHOLE_RESULT_BYTES, RefusedError, UsageError } from '@bowline/kit';
import { z } from 'zod';

const ref = z.object({ kind: z.string(), namespace: z.string().optional(), name: z.string() });
const fix = z.object({
  summary: z.string(),
  arguments: ref.extend({ action: z.string() }).loose(),
  wait: ref.loose().optional(),
});
const finding = z.object({
  id: z.string(),
  rule: z.string(),
  severity: z.string(),
  object: ref,
  cause: z.string(),
  affected: z.array(ref),
  evidence: z.array(z.string()),
  change: z
    .object({ workload: ref, from_revision: z.number(), to_revision: z.number(), diff: z.array(z.string()) })
    .optional(),
  managed_by: z.string().optional(),
  fixes: z.array(fix),
  next: z.string().optional(),
});
const report = z.object({
  version: z.literal(1),
  where: z.string(),
  findings: z.array(finding),
  omitted: z.number(),
  starting: z.array(ref),
  not_checked: z.array(z.object({ what: z.string(), why: z.string() })),
  conclusive: z.boolean(),
});

export type Ref = z.output<typeof ref>;
export type Fix = z.output<typeof fix>;
export type Finding = z.output<typeof finding>;
export type Report = z.output<typeof report>;

const ERRORS = { failed: Error, usage: UsageError, config: ConfigError, refused: RefusedError };

/** All the findings, however many. */
export async function readReport(agent: Agent, question: object, signal: AbortSignal): Promise<Report> {
  const options = { signal, maxBytes: MAX_WHOLE_RESULT_BYTES };
  const { text, failure } = await agent.call('k8s_diagnose', { ...question, format: 'json' }, options);
  if (failure) throw new ERRORS[failure](text);
  return report.parse(JSON.parse(text));
}

export const isHealthy = ({ findings, omitted, conclusive }: Report): boolean =>
  conclusive && findings.length + omitted === 0;

export const isSameRef = (a: Ref, b: Ref): boolean =>
  a.kind === b.kind && a.namespace === b.namespace && a.name === b.name;

export const titleOf = ({ kind, namespace, name }: Ref): string => `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
