// Joins the notifier to what it tells of: incidents, and the questions of hosts and people.
import type { AskedQuestion } from '@bowline/agent';
import type { StoredIncident } from '../incidents/format.ts';
import { isConsole, msSince } from '../incidents/state.ts';
import { FOLLOWER } from '../respond/questions.ts';
import type { Services } from '../respond/services.ts';
import { incidentNotice, questionNotice } from './notices.ts';
import { Notifier, type Target } from './notifier.ts';
import type { Delivery, Outbox } from './outbox.ts';

interface NotificationsOptions {
  targets: readonly Target[];
  outbox: Outbox;
  /** Where people reach the console. */
  origin: () => string;
  warn: (message: string) => void;
}

/** Its caller may be answering it right now, at their host or on the page. */
function mayAnswerOwn({ caller, needs_second_approver: needsSecond }: AskedQuestion): boolean {
  return !needsSecond && (caller.role === 'approver' || caller.name === undefined);
}

export class Notifications {
  readonly #services: Services;
  readonly #options: NotificationsOptions;
  readonly #notifier: Notifier;

  constructor(services: Services, options: NotificationsOptions) {
    this.#services = services;
    this.#options = options;
    this.#notifier = new Notifier({
      ...options,
      limits: services.limits,
      isWaiting: (id) => this.#isWaiting(id),
      onTried: (delivery) => this.#onTried(delivery),
    });
  }

  start(): void {
    if (this.#options.targets.length === 0) return;
    const { team } = this.#services;
    this.#notifier.start();
    team.subscribe((question) => this.#onQuestion(question));
    for (const question of team.questions(FOLLOWER)) this.#onQuestion(question);
  }

  /** Posts what is new about it, if anything is. */
  tellOf(incident: StoredIncident): void {
    const notice = this.#options.targets.length > 0 && incidentNotice(incident, this.#options.origin());
    if (notice) this.#notifier.post(notice);
  }

  problemOf(incident: string): string | undefined {
    return this.#notifier.problemOf(incident);
  }

  close(): Promise<void> {
    return this.#notifier.close();
  }

  #isWaiting(id: string): boolean {
    return this.#services.team.question(id, FOLLOWER)?.state === 'waiting';
  }

  #onQuestion(question: AskedQuestion): void {
    if (question.state !== 'waiting' || isConsole(question.caller)) return;
    const { limits, signal } = this.#services;
    const post = (): void => {
      if (this.#isWaiting(question.id) && !signal.aborted)
        this.#notifier.post(questionNotice(question, this.#options.origin()));
    };
    setTimeout(
      post,
      mayAnswerOwn(question) ? Math.max(limits.ownQuestionMs - msSince(question.asked_at), 0) : 0,
    ).unref();
  }

  #onTried({ incident: id = '', state, target, problem }: Delivery): void {
    const { incidents } = this.#services;
    if (state === 'failed' && problem) this.#options.warn(problem);
    const incident = incidents.get(id);
    if (!incident) return;
    if (state === 'queued') incidents.changed(incident);
    else incidents.note(incident, 'notice', problem ?? `A notification was posted to ${target}.`);
  }
}
