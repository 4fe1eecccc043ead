import { messageOf, type Redactor } from '@bowline/kit';
import {
  bearerToken,
  HttpError,
  isSameToken,
  readJson,
  requireMethod,
  sendJson,
  type Endpoint,
} from '@bowline/kit/serve';
import type { Limits } from '../limits/limits.ts';
import { Rate } from '../limits/rate.ts';
import type { Intake } from './intake.ts';
import { readWebhook } from './webhook.ts';

interface AlertsRouteOptions {
  token: string | undefined;
  intake: Intake;
  redactor: Redactor;
  limits: Limits;
}

/** Serves `POST /alerts`. Alertmanager sends again only after a 5xx, so whatever may pass by itself gets a 503. */
export function alertsRoute({ token, intake, redactor, limits }: AlertsRouteOptions): Endpoint {
  const rate = new Rate(limits.webhooksAMinute, 60_000);
  return async (exchange) => {
    const { url, request, response } = exchange;
    if (url.pathname !== '/alerts') return false;
    requireMethod(exchange, 'POST');
    if (token === undefined) throw new HttpError(403, 'This console takes no alerts. Set console.alerts_token_env.');
    if (!isSameToken(bearerToken(request) ?? '', token))
      throw new HttpError(401, 'Send the token of console.alerts_token_env as "Authorization: Bearer …".');
    if (rate.take() > 0) throw new HttpError(503, `The limit is ${limits.webhooksAMinute} webhooks a minute.`);

    const webhook = readWebhook(await readJson(request, limits.webhookBytes), redactor);
    await intake.receive(webhook).catch((error: unknown) => {
      throw new HttpError(503, messageOf(error));
    });
    sendJson(response, 200, { received: webhook.alerts.length });
    return true;
  };
}
