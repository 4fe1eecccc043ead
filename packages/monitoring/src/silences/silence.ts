// Makes a silence: what it would match first, and then the silence itself.
import { createHash } from 'node:crypto';
import {
  durationSeconds,
  formatDuration,
  formatTime,
  messageOf,
  listSome,
  nameInAction,
  newChangeId,
  plural,
  RefusedError,
  UsageError,
  type CallContext,
  type Preview,
  type ToolResult,
} from '@bowline/kit';
import { alertName, quote, type Matcher } from '@bowline/kit/metrics';
import type { Alertmanager, ManagedAlert } from '../alerts/alertmanager.ts';
import { formatNames } from '../alerts/format.ts';
import { isNarrowing, namesAlerts, parseMatchers } from '../alerts/matchers.ts';
import { StatusError } from '../endpoint.ts';
import { formatMatched, formatMatchers } from './describe.ts';
import { FORMAT_VERSION, type SilenceRecord, type SilenceStore } from './store.ts';

const HOUR_MS = 3_600_000;
/** With fewer kinds of alert than this, matching them all is usual: one machine that is down can cause them. */
const MANY_NAMES = 5;

export interface Silencer {
  alertmanager: Alertmanager;
  store: SilenceStore;
  maxHours: number;
}

/** What the server keeps for one caller. */
export interface SilenceContext {
  /** Their name, where a team shares the server. */
  caller: string | undefined;
}

interface SilenceArguments {
  matchers: string;
  duration: string;
  comment: string;
}

interface Plan {
  matchers: Matcher[];
  milliseconds: number;
  matched: ManagedAlert[];
  /** How many alerts there are in all. Undefined if the matchers name their alerts. */
  total: number | undefined;
  /** Changes with the arguments, and with the alerts that match. */
  id: string;
}

/** The author of a change's silence. An undo finds it by this if the reply was lost, or an edit has given it a new ID. */
export const authorOf = (change: string): string => `bowline (change ${change})`;

function lengthOf(duration: string, maxHours: number): number {
  const seconds = durationSeconds(duration.replaceAll(' ', '').toLowerCase()) ?? 0;
  if (seconds < 1) throw new UsageError('A silence always has an end: duration must be such as 30m, 2h or 1d.');
  if (seconds * 1000 <= maxHours * HOUR_MS) return seconds * 1000;
  const longest = formatDuration(maxHours * HOUR_MS);
  throw new RefusedError(`Refused: a silence may last at most ${longest} (monitoring.max_silence_hours).`);
}

async function plan({ alertmanager, maxHours }: Silencer, args: SilenceArguments, signal: AbortSignal): Promise<Plan> {
  const matchers = parseMatchers(args.matchers);
  if (!matchers.some(isNarrowing)) {
    throw new RefusedError(
      'Refused: these matchers could silence every alert. At least one must name a value, ' +
        'as alertname="DiskFull" or instance=~"db1|db2|web.*" do.',
    );
  }
  const milliseconds = lengthOf(args.duration, maxHours);
  const matched = await alertmanager.alerts(matchers, signal);
  const total = matchers.some(namesAlerts) ? undefined : (await alertmanager.alerts([], signal)).length;
  if (matched.length === total && new Set(matched.map(alertName)).size >= MANY_NAMES) {
    throw new RefusedError(
      `Refused: these matchers would silence every alert that there is now, all ${total}. ` +
        'Narrow them, or name the alerts, as alertname=~"DiskFull|NodeDown" does.',
    );
  }
  const shown = [
    alertmanager.address,
    matchers,
    milliseconds,
    args.comment,
    matched.map((one) => one.fingerprint).sort(),
  ];
  const id = createHash('sha256').update(JSON.stringify(shown)).digest('hex').slice(0, 16);
  return { matchers, milliseconds, matched, total, id };
}

/** As "Silence 2 alerts (DiskFull) for 2h". */
function actionOf({ matched, milliseconds }: Pick<Plan, 'matched' | 'milliseconds'>): string {
  const length = formatDuration(milliseconds);
  if (matched.length === 0) return `Add a silence for ${length}, which matches no alert now`;
  const names = [...new Set(matched.map(alertName))].map(nameInAction);
  return `Silence ${plural(matched.length, 'alert')} (${listSome(names, 2)}) for ${length}`;
}

export async function previewSilence(
  silencer: Silencer,
  args: SilenceArguments,
  context: CallContext,
): Promise<Preview> {
  const { alertmanager } = silencer;
  const { matchers, milliseconds, matched, total, id } = await plan(silencer, args, context.signal);
  const lines = [
    `Alertmanager ${alertmanager.address}`,
    `Silence ${formatMatchers(matchers)}`,
    `for ${formatDuration(milliseconds)}, until about ${formatTime(Date.now() + milliseconds)}`,
    `Comment: ${quote(args.comment)}`,
    ...formatMatched(matched, context.redactor),
  ];
  if (matched.length === 0) lines.push('! Check the spelling, unless the alert is still to come.');
  if (total !== undefined) {
    const share = matched.length > 0 ? `: now ${matched.length} of all ${total}` : '';
    lines.push(`! It names no alert, so it covers any with these labels${share}.`);
  }
  lines.push('Alerts that match later are silenced too. An undo ends the silence early.');
  const action = actionOf({ matched, milliseconds });
  return { action, text: lines.join('\n'), id, startsWithTarget: true, targets: [] };
}

export async function silence(
  silencer: Silencer,
  args: SilenceArguments,
  context: CallContext & SilenceContext,
): Promise<ToolResult> {
  const { alertmanager, store } = silencer;
  const { signal, redactor, previewId } = context;
  const { matchers, milliseconds, matched, id } = await plan(silencer, args, signal);
  if (previewId !== undefined && previewId !== id)
    throw new RefusedError(
      'Refused: the alerts that match have changed since the question. Nothing was silenced. Ask again.',
    );

  const now = Date.now();
  const change = newChangeId();
  const time = new Date(now).toISOString();
  const endsAt = new Date(now + milliseconds).toISOString();
  const record: SilenceRecord = {
    version: FORMAT_VERSION,
    id: change,
    time,
    caller: context.caller,
    alertmanager: alertmanager.address,
    endsAt,
    isUndone: false,
  };
  // Written first, so that no silence exists which cannot be undone.
  await store.save(record);
  try {
    const silenceId = await alertmanager.addSilence(
      { matchers, startsAt: time, endsAt, createdBy: authorOf(change), comment: args.comment },
      signal,
    );
    await store.save({ ...record, silenceId });
  } catch (error) {
    if (error instanceof StatusError && error.status < 500) {
      await store.remove(change);
      throw error;
    }
    const text = `${messageOf(error)}\nThe silence may have been made all the same. An undo of change ${change} ends it.`;
    return { text, change, failure: 'failed' };
  }
  const names = matched.length > 0 ? `: ${formatNames(matched, redactor)}` : '';
  const lines = [
    `Silenced ${formatMatchers(matchers)} until ${formatTime(now + milliseconds)}.`,
    `It matches ${plural(matched.length, 'alert')} now${names}.`,
    `This is change ${change}. alerts_unsilence, or "bowline undo", ends it early.`,
  ];
  return { text: lines.join('\n'), change };
}
