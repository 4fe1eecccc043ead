import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, ConfigError, requireVariable, type Environment } from '@bowline/kit';
import { createDispatcher, exchange, isSuccess, proxyFor, retryAfterMs } from '@bowline/kit/http';
import type { Limits } from '../limits/limits.ts';
import { Rate } from '../limits/rate.ts';
import type { Delivery, Outbox } from './outbox.ts';
import { slackBody } from './slack.ts';

const TIMEOUT_MS = 15_000;
const MOST_REPLY_BYTES = 64 * 1024;
const LONGEST_RETRY_AFTER_MS = 600_000;
/** How long a queue that waits for a retry goes without looking for new notices. */
const LOOK_MS = 250;

export type Notice = Pick<Delivery, 'key' | 'incident' | 'question'> & { text: string };

export interface Target {
  /** The name of its variable, by which messages call it. The URL is a secret. */
  name: string;
  url: URL;
  proxy: string | undefined;
}

export interface NotifierOptions {
  targets: readonly Target[];
  outbox: Outbox;
  limits: Limits;
  isWaiting: (question: string) => boolean;
  /** Told after each try. */
  onTried: (delivery: Delivery) => void;
}

/** Why a post was not taken, and whether to try again. */
type Failure = { problem: string; isFinal: boolean; waitMs?: number | undefined };

/** Reads the URLs of `console.notify`. It throws a `ConfigError`, which never shows a value. */
export function targetsOf(notify: readonly { url_env: string }[], env: Environment): Target[] {
  return [...new Set(notify.map(({ url_env: name }) => name))].map((name) => {
    const text = requireVariable(env, name, 'console.notify').trim();
    if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
      throw new ConfigError(`${name}, named by console.notify, must hold an http:// or https:// URL.`);
    const url = new URL(text);
    return { name, url, proxy: proxyFor(url, env) };
  });
}

async function send({ url, proxy }: Target, text: string): Promise<Failure | undefined> {
  const request = { url, headers: { 'content-type': 'application/json' }, body: slackBody(text) };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let dispatcher: Awaited<ReturnType<typeof createDispatcher>> | undefined;
  try {
    dispatcher = await createDispatcher({ proxy });
    const reply = await exchange(dispatcher, request, { signal, maxBytes: MOST_REPLY_BYTES });
    if (isSuccess(reply)) return undefined;
    // Slack answers with one word, such as "channel_not_found". Any other body might repeat the URL.
    const word = /^[a-z_]{1,40}$/.exec(reply.body.toString().trim())?.[0];
    const problem = `it answered ${reply.status}${word ? ` (${word})` : ''}`;
    const mayPass = reply.status === 429 || reply.status === 408 || reply.status >= 500;
    return { problem, isFinal: !mayPass, waitMs: retryAfterMs(reply.headers['retry-after']) };
  } catch (error) {
    // The error's own message has the URL in it.
    const code = codeOf(error instanceof Error ? error.cause : undefined) ?? 'no valid answer';
    return { problem: signal.aborted ? 'it did not answer in time' : `it cannot be reached (${code})`, isFinal: false };
  } finally {
    await dispatcher?.destroy();
  }
}

/** Posts each notice once to each target, within the rate that Slack allows, and tries again after a failure. */
export class Notifier {
  readonly #options: NotifierOptions;
  readonly #queues = new Map<Target, { rate: Rate; working?: Promise<void> | undefined }>();
  readonly #stopping = new AbortController();

  constructor(options: NotifierOptions) {
    this.#options = options;
    for (const target of options.targets)
      this.#queues.set(target, { rate: new Rate(options.limits.noticesAMinute, 60_000) });
  }

  /** Goes on with what an earlier process left. What that was just sending may have arrived, and is not sent again. */
  start(): void {
    for (const delivery of this.#options.outbox.all().filter(({ state }) => state === 'sending')) {
      delivery.state = 'failed';
      delivery.problem = `Bowline stopped while it was posting to ${delivery.target}, so the notification may not have arrived.`;
      this.#options.onTried(delivery);
    }
    this.#wake();
  }

  /** A notice whose key is known already is ignored, so this may be called as often as is handy. */
  post(notice: Notice): void {
    const { targets, outbox } = this.#options;
    const added = targets.filter(({ name }) =>
      outbox.add({ ...notice, target: name, state: 'queued', tries: 0, not_before: 0 }),
    );
    if (added.length === 0) return;
    void outbox.save();
    this.#wake();
  }

  /** What went wrong with the latest notice of this incident to any target. */
  problemOf(incident: string): string | undefined {
    const own = this.#options.outbox.all().filter((one) => one.incident === incident && one.tries > 0);
    const problems = this.#options.targets.flatMap(
      ({ name }) => own.findLast(({ target }) => target === name)?.problem ?? [],
    );
    return problems.join(' ') || undefined;
  }

  /** Lets a post that is under way end. */
  async close(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([...this.#queues.values()].map(async ({ working }) => working));
  }

  #wake(): void {
    for (const [target, queue] of this.#queues) {
      if (queue.working || this.#queued(target).length === 0 || this.#stopping.signal.aborted) continue;
      queue.working = this.#workOff(target, queue.rate).finally(() => {
        queue.working = undefined;
        this.#wake();
      });
    }
  }

  #queued({ name }: Target): Delivery[] {
    return this.#options.outbox.all().filter(({ target, state }) => target === name && state === 'queued');
  }

  /** Sends the next notice that is due, if there is one, and waits until another may follow. */
  async #workOff(target: Target, rate: Rate): Promise<void> {
    const { limits, isWaiting } = this.#options;
    const due = this.#queued(target).filter((one) => one.not_before <= Date.now());
    // Many questions of a host must not hold up an incident.
    const next = due.find(({ incident }) => incident !== undefined) ?? due[0];
    let pauseMs = LOOK_MS;
    if (next?.question !== undefined && !isWaiting(next.question)) {
      next.state = 'dropped';
      next.text = undefined;
      next.problem = undefined;
      return;
    }
    if (next) {
      pauseMs = rate.take();
      if (pauseMs === 0) await this.#deliver(target, next);
    }
    await sleep(pauseMs || limits.noticeGapMs, undefined, { signal: this.#stopping.signal }).catch(() => {});
  }

  async #deliver(target: Target, delivery: Delivery): Promise<void> {
    const { outbox, limits, onTried } = this.#options;
    delivery.state = 'sending';
    delivery.tries++;
    await outbox.save();
    const failure = await send(target, delivery.text ?? '');
    const retryMs = failure && !failure.isFinal ? limits.noticeRetriesMs[delivery.tries - 1] : undefined;
    if (retryMs === undefined) {
      delivery.state = failure ? 'failed' : 'sent';
      delivery.text = undefined;
    } else {
      delivery.state = 'queued';
      delivery.not_before = Date.now() + Math.max(retryMs, Math.min(failure?.waitMs ?? 0, LONGEST_RETRY_AFTER_MS));
    }
    const outlook = retryMs === undefined ? '' : ' Bowline will try again.';
    delivery.problem = failure && `The notification to ${target.name} failed: ${failure.problem}.${outlook}`;
    await outbox.save();
    onTried(delivery);
  }
}
