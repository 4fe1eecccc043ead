const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

/** Every limit and period of the console. docs/console.md states them. */
export const LIMITS = {
  webhookBytes: 16 * 1024 * 1024,
  webhooksAMinute: 6000,
  requestBytes: 16 * 1024,
  /** Of one person: what they start or ask for, and the views that read the cluster or the record. */
  requestsAMinute: 120,
  streams: 500,
  streamsOfPerson: 20,
  heartbeatMs: 15 * SECOND,

  alertsOfIncident: 5000,
  openAlerts: 20_000,
  keptAlerts: 40_000,
  openIncidents: 100,
  keptIncidents: 500,
  keptMs: 30 * 24 * HOUR,
  eventsOfIncident: 500,
  attemptsOfIncident: 100,
  /** The fixes that the console asks for at once, for one incident. */
  waitingFixes: 3,

  /** An alert joins its namespace's incident for this long after that one's last new alert. */
  joinMs: 15 * MINUTE,
  /** It is a storm once alerts have opened this many incidents within `stormMs`, and all are still open. */
  stormIncidents: 5,
  stormMs: 5 * MINUTE,
  /** An alert that fires again this soon after its incident closed reopens it. */
  reopenMs: 30 * MINUTE,
  /** Alertmanager repeats what still fires. An incident with no word for this long has missed its `resolved`. */
  silenceMs: 48 * HOUR,

  diagnosesAtOnce: 4,
  backgroundsAtOnce: 2,
  /** Between two diagnoses of one incident, however many alerts come. */
  diagnosisGapMs: 3 * SECOND,
  /** A diagnosis that found no cause is repeated after each of these. One that failed goes on at the last. */
  diagnosisRetriesMs: [20 * SECOND, 2 * MINUTE, 10 * MINUTE],
  /** The time that a change gets to act, before the diagnosis that follows it. */
  settleMs: 3 * SECOND,
  /** After a step or a write to disk has failed. */
  retryMs: 5 * SECOND,
  findingsCacheMs: 30 * SECOND,
  changesCacheMs: 10 * SECOND,

  /** Slack takes one message a second. */
  noticeGapMs: SECOND,
  noticesAMinute: 20,
  noticeRetriesMs: [SECOND, 5 * SECOND, 30 * SECOND, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE],
  /** A question whose caller could answer it is posted only once it has waited this long. */
  ownQuestionMs: MINUTE,
};

export type Limits = typeof LIMITS;
