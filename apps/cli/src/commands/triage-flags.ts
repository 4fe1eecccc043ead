// What the flags of `bowline triage` ask for. Flags that contradict each other are refused before anything starts.
import type { DiagnosisScope } from '@bowline/agent';
import { durationSeconds, textFlag, UsageError } from '@bowline/kit';
import { refuseEmptyPlace } from '../config/run-overrides.ts';
import type { Invocation } from './command.ts';

export const FORMATS = ['text', 'markdown', 'json'] as const;
const DEFAULT_INTERVAL = '10s';
const LONGEST_INTERVAL_SECONDS = 24 * 3600;

export type Format = (typeof FORMATS)[number];

export interface TriageRequest {
  scope: DiagnosisScope;
  format: Format;
  /** Set by --watch: the time between two looks. */
  intervalMs: number | undefined;
}

function scopeOf({ args, flags }: Invocation): DiagnosisScope {
  const [kind, name, ...rest] = args.flatMap((word) => word.split('/'));
  if (rest.length > 0) throw new UsageError('Name one object: KIND NAME, or KIND/NAME.');
  if (flags.namespace !== undefined && flags['all-namespaces']) throw new UsageError('Give -n or -A, not both.');
  const namespace = textFlag(flags, 'namespace');
  const context = textFlag(flags, 'context');
  refuseEmptyPlace({ context, namespace });
  const allNamespaces = flags['all-namespaces'] ? true : undefined;
  return { kind, name, namespace, all_namespaces: allNamespaces, context };
}

export function formatOf({ flags }: Invocation): Format {
  const given = textFlag(flags, 'format') ?? (flags.json ? 'json' : 'text');
  const format = FORMATS.find((name) => name === given);
  if (!format) throw new UsageError(`--format must be text, markdown or json, not "${given}".`);
  if (flags.json && format !== 'json') throw new UsageError(`Give --json or --format ${format}, not both.`);
  if (flags.watch && format === 'markdown') throw new UsageError('--watch prints text or JSON, and no Markdown.');
  if (flags.interval !== undefined && !flags.watch) throw new UsageError('--interval goes only with --watch.');
  return format;
}

function intervalMsOf({ flags }: Invocation): number | undefined {
  if (!flags.watch) return undefined;
  const given = textFlag(flags, 'interval') ?? DEFAULT_INTERVAL;
  const seconds = durationSeconds(given) ?? durationSeconds(`${given}s`) ?? 0;
  if (seconds < 1 || seconds > LONGEST_INTERVAL_SECONDS)
    throw new UsageError('--interval must be from 1s to 1d, such as 30s or 2m.');
  return seconds * 1000;
}

export function requestOf(invocation: Invocation): TriageRequest {
  if (invocation.flags.sudo) throw new UsageError('--sudo goes only with --hosts.');
  return { scope: scopeOf(invocation), format: formatOf(invocation), intervalMs: intervalMsOf(invocation) };
}
