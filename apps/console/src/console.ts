// Puts the console together: alerts in, incidents moved on, notifications out, and the API.
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { Records, type Team } from '@bowline/agent';
import { CONSOLE_CALLER, messageOf, type Caller, type Redactor } from '@bowline/kit';
import type { Endpoint } from '@bowline/kit/serve';
import { Intake } from './alerts/intake.ts';
import { alertsRoute } from './alerts/route.ts';
import { clusterRoutes } from './api/cluster-routes.ts';
import { incidentRoutes } from './api/incident-routes.ts';
import { LiveEvents } from './api/live.ts';
import { recordRoutes } from './api/record-routes.ts';
import { router, type RouterOptions } from './api/router.ts';
import type { ConsoleConfig } from './config.ts';
import { claimFolder } from './incidents/claim-folder.ts';
import { Incidents } from './incidents/incidents.ts';
import { LIMITS, type Limits } from './limits/limits.ts';
import { Notifications } from './notify/notifications.ts';
import type { Target } from './notify/notifier.ts';
import { Outbox } from './notify/outbox.ts';
import { Conversations } from './respond/conversations.ts';
import { Responder } from './respond/responder.ts';
import type { AppSettings, Services } from './respond/services.ts';

export interface ConsoleOptions {
  team: Team;
  config: ConsoleConfig;
  app: AppSettings;
  stateFolder: string;
  alertsToken: string | undefined;
  notify: readonly Target[];
  /** It knows the config's secrets. */
  redactor: Redactor;
  identify: RouterOptions['identify'];
  mayStillAsk: (caller: Caller) => boolean;
  /** Where people reach the console. It is not called before `start`. */
  origin: () => string;
  warn: (message: string) => void;
  limits?: Partial<Limits>;
}

export interface OpenConsole {
  /** They serve `/alerts` and the API, but for `/api/questions` and the sign-in. */
  endpoints: Endpoint[];
  /** Takes up the incidents of earlier runs. Call it once the server listens. */
  start(): void;
  /** Ends the live pages' streams, which would keep the server from stopping. */
  endStreams(): void;
  /** Stops every step, and writes all down. The next start goes on from there. */
  close(): Promise<void>;
}

export async function openConsole(options: ConsoleOptions): Promise<OpenConsole> {
  const { team, config, app, stateFolder, redactor, mayStillAsk, identify, origin } = options;
  const limits = { ...LIMITS, ...options.limits };
  const warn = (message: string): void => options.warn(redactor.redact(message));
  const folder = join(stateFolder, 'incidents');
  const release = await claimFolder(folder);
  const incidents = new Incidents({ folder, limits, warn });
  const outbox = new Outbox(join(stateFolder, 'notifications.json'), warn);
  await Promise.all([incidents.load(), outbox.load()]);

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const conversations = new Conversations(team, incidents);
  const services: Services = {
    team,
    incidents,
    conversations,
    config,
    app,
    limits,
    mayStillAsk,
    signal: stopping.signal,
  };
  const intake = new Intake(incidents, config.cluster_label, limits);
  const notifications = new Notifications(services, { targets: options.notify, outbox, origin, warn });
  const responder = new Responder(services, { onAdvanced: (incident) => notifications.tellOf(incident), warn });
  const live = new LiveEvents(services);
  const routes = [
    ...incidentRoutes({ services, redactor, notifyProblemOf: (id) => notifications.problemOf(id) }),
    ...clusterRoutes(services),
    ...recordRoutes(new Records(stateFolder)),
    live.route,
  ];

  async function tidyUp(): Promise<void> {
    for (const incident of incidents.open()) intake.closeIfOver(incident);
    responder.tick();
    await incidents.forgetOld();
    await incidents.flushAll();
  }
  let tidying: NodeJS.Timeout | undefined;

  return {
    endpoints: [
      alertsRoute({ token: options.alertsToken, intake, redactor, limits }),
      router(routes, { identify, isImpersonating: team.isImpersonating, limits }),
    ],
    start() {
      // The servers start now: the watch of the cluster begins with its server, and the first alert should not wait.
      team.as(CONSOLE_CALLER, (agent) => agent.start()).catch((error: unknown) => warn(messageOf(error)));
      notifications.start();
      responder.start();
      tidying = setInterval(() => void tidyUp(), limits.retryMs).unref();
    },
    endStreams: () => live.end(),
    async close() {
      stopping.abort(new Error('Bowline is stopping.'));
      clearInterval(tidying);
      await Promise.all([responder.stopped(), notifications.close()]);
      await incidents.flushAll();
      release();
    },
  };
}
