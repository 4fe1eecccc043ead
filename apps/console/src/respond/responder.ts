// Moves each incident on. It looks only at an incident's state, and starts whatever step that calls for. So it does not
// matter how the state came about: by an alert, an answer, a step that ended, or a restart.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AskedQuestion } from '@bowline/agent';
import { messageOf } from '@bowline/kit';
import type { StoredAttempt, StoredIncident } from '../incidents/format.ts';
import {
  countFirings,
  isActive,
  isUnderWay,
  liveCauses,
  needsDiagnosis,
  unexplainedAlerts,
} from '../incidents/state.ts';
import { Slots } from '../limits/slots.ts';
import { planFixes } from './attempts.ts';
import { backgroundKeyOf, gatherBackground } from './background.ts';
import { check, planUndo } from './check.ts';
import { findCauses } from './find-causes.ts';
import { investigate, wantsInvestigation } from './investigate.ts';
import { ask, FOLLOWER, followQuestion, noteUndo, withdraw } from './questions.ts';
import type { Services } from './services.ts';

/** What is known of an incident only while this process runs. */
interface Work {
  /** The steps under way, by name. One of each name runs at a time. */
  steps: Map<string, Promise<void>>;
  lastDiagnosisAt: number;
  /** How many diagnoses in a row have failed or left an alert without a cause, since an alert last began to fire. */
  fruitless: number;
  firings: number;
  retry?: NodeJS.Timeout | undefined;
}

export interface ResponderOptions {
  /** Told whenever an incident has been looked at. */
  onAdvanced: (incident: StoredIncident) => void;
  warn: (message: string) => void;
}

export class Responder {
  readonly #services: Services;
  readonly #options: ResponderOptions;
  readonly #work = new Map<StoredIncident, Work>();
  readonly #diagnoses: Slots;
  readonly #backgrounds: Slots;

  constructor(services: Services, options: ResponderOptions) {
    this.#services = services;
    this.#options = options;
    this.#diagnoses = new Slots(services.limits.diagnosesAtOnce);
    this.#backgrounds = new Slots(services.limits.backgroundsAtOnce);
  }

  /** Takes up every incident where it was left, and follows all changes from now on. */
  start(): void {
    const { incidents, team } = this.#services;
    incidents.subscribe((incident) => this.#advance(incident));
    team.subscribe((question) => this.#onQuestion(question));
    for (const incident of incidents.all()) this.#advance(incident);
    for (const question of team.questions(FOLLOWER).filter(({ result }) => result?.undoes)) this.#onQuestion(question);
    for (const incident of incidents.open().filter((one) => !needsDiagnosis(one))) this.#planRetry(incident);
  }

  /** Starts what has become due by the mere passing of time. */
  tick(): void {
    for (const incident of this.#services.incidents.open()) this.#advance(incident);
  }

  /** Call it once the services' signal has fired. Resolves when every step has stopped. */
  async stopped(): Promise<void> {
    const all = [...this.#work.values()];
    for (const { retry } of all) clearTimeout(retry);
    await Promise.all(all.flatMap(({ steps }) => [...steps.values()]));
  }

  #onQuestion(question: AskedQuestion): void {
    for (const incident of this.#services.incidents.all()) {
      if (incident.attempts.some((attempt) => attempt.question === question.id)) this.#advance(incident);
      if (question.result?.undoes !== undefined) noteUndo(this.#services, incident, question);
    }
  }

  #advance(incident: StoredIncident): void {
    const services = this.#services;
    if (services.signal.aborted) return;
    const { attempts } = incident;
    for (const attempt of attempts.filter(isActive)) {
      followQuestion(services, incident, attempt);
      if (attempt.state === 'done' && attempt.is_automatic) planUndo(services, incident, attempt);
      if (attempt.state === 'checking')
        this.#run(incident, `check ${attempt.id}`, () => this.#check(incident, attempt));
      if (attempt.state === 'waiting' && attempt.unwanted !== undefined)
        this.#run(incident, `withdraw ${attempt.id}`, () => withdraw(services, incident, attempt));
    }
    planFixes(services, incident);
    const unasked = attempts.find(({ state }) => state === 'asking');
    if (unasked) this.#run(incident, 'ask', () => ask(services, incident, unasked));
    if (needsDiagnosis(incident)) this.#run(incident, 'diagnose', () => this.#diagnose(incident));

    // These come after the question, so that they never hold it up.
    if (!unasked && this.#wantsBackground(incident))
      this.#run(incident, 'background', () => this.#backgrounds.run(() => gatherBackground(services, incident)));
    if (!unasked && wantsInvestigation(services, incident))
      this.#run(incident, 'investigate', () => investigate(services, incident));

    this.#options.onAdvanced(incident);
    this.#releaseIfOver(incident);
  }

  #wantsBackground(incident: StoredIncident): boolean {
    const { diagnosis, joined, attempts, background_key: key } = incident;
    return (
      diagnosis !== undefined && joined === undefined && !attempts.some(isUnderWay) && key !== backgroundKeyOf(incident)
    );
  }

  #releaseIfOver(incident: StoredIncident): void {
    const work = this.#work.get(incident);
    if (!work || work.steps.size > 0 || !incident.closed || incident.attempts.some(isActive)) return;
    clearTimeout(work.retry);
    this.#work.delete(incident);
    this.#services.conversations.leave(incident).catch((error: unknown) => this.#options.warn(messageOf(error)));
  }

  async #diagnose(incident: StoredIncident): Promise<void> {
    const { limits, signal } = this.#services;
    const work = this.#workOf(incident);
    clearTimeout(work.retry);
    const lastChangeAt = Math.max(0, ...incident.attempts.map(({ changed_at: at = '' }) => Date.parse(at) || 0));
    const waitMs = Math.max(work.lastDiagnosisAt + limits.diagnosisGapMs, lastChangeAt + limits.settleMs) - Date.now();
    if (waitMs > 0) await sleep(Math.min(waitMs, limits.diagnosisGapMs + limits.settleMs), undefined, { signal });
    await this.#diagnoses.run(async () => {
      signal.throwIfAborted();
      if (needsDiagnosis(incident)) await findCauses(this.#services, incident);
    });
    work.lastDiagnosisAt = Date.now();
    this.#planRetry(incident);
  }

  async #check(incident: StoredIncident, attempt: StoredAttempt): Promise<void> {
    await check(this.#services, incident, attempt);
    if (needsDiagnosis(incident)) return;
    this.#workOf(incident).fruitless = 0;
    this.#planRetry(incident);
  }

  /**
   * An alert can be quicker than the signs of its cause, and the API server may be what is down. A cause that was
   * fixed can also come back before its alert has resolved, and then no new alert says so.
   */
  #planRetry(incident: StoredIncident): void {
    const { incidents, limits, signal } = this.#services;
    const work = this.#workOf(incident);
    const hasFailed = incident.diagnosed?.problem !== undefined;
    const hasNoCause =
      incident.group !== 'person' && (liveCauses(incident).length === 0 || unexplainedAlerts(incident).length > 0);
    clearTimeout(work.retry);
    if (work.firings !== countFirings(incident)) work.fruitless = 0;
    work.firings = countFirings(incident);
    work.fruitless = hasFailed || hasNoCause ? work.fruitless + 1 : 0;
    const goesOn = hasFailed && incident.group !== 'person';
    const afterMs =
      limits.diagnosisRetriesMs[work.fruitless - 1] ?? (goesOn ? limits.diagnosisRetriesMs.at(-1) : undefined);
    if (afterMs === undefined || incident.closed || signal.aborted) return;
    work.retry = setTimeout(() => {
      incident.revision++;
      incidents.changed(incident);
    }, afterMs).unref();
  }

  #workOf(incident: StoredIncident): Work {
    const work = this.#work.get(incident) ?? { steps: new Map(), lastDiagnosisAt: 0, fruitless: 0, firings: 0 };
    this.#work.set(incident, work);
    return work;
  }

  /** A step that throws, as on a full disk, leaves the state as it was, and so is started again after a pause. */
  #run(incident: StoredIncident, name: string, step: () => Promise<void>): void {
    const { limits, signal } = this.#services;
    const { steps } = this.#workOf(incident);
    if (steps.has(name)) return;
    const pause = async (error: unknown): Promise<void> => {
      if (!signal.aborted) this.#options.warn(`The incident ${incident.id} is held up: ${messageOf(error)}`);
      await sleep(limits.retryMs, undefined, { signal }).catch(() => {});
    };
    const end = (): void => {
      steps.delete(name);
      this.#advance(incident);
    };
    steps.set(name, Promise.resolve().then(step).catch(pause).then(end));
  }
}
