import type { Team } from '@bowline/agent';
import { isJsonObject, loadConfigFile, messageOf, UsageError } from '@bowline/kit';
import { isLoopback } from '@bowline/kit/http';
import { serveService, transportSettings } from '@bowline/kit/serve';
import type { Gate, Service, TransportSettings } from '@bowline/kit/serve';
import manifest from '../../package.json' with { type: 'json' };
import type { App } from '../app.ts';
import { brokenHost } from '../serve/agent-host.ts';
import { questionRoutes } from '../serve/question-routes.ts';
import { openAppTeam, teamHosts } from '../serve/team-service.ts';
import type { Command } from './command.ts';

/** With a `team` section, callers over HTTP have names, and their questions can wait for an answer at /api. */
async function open(app: App, { http }: TransportSettings): Promise<{ team: Team; gate?: Gate }> {
  const { settings } = await app.config();
  if (!http || !settings.team) return { team: await openAppTeam(app, { mayWait: false }) };
  const { Access } = await import('@bowline/kit/team');
  const access = new Access(settings.team, process.env, settings.console.public_url);
  const team = await openAppTeam(app, { access, mayWait: access.hasPeople && !http.stateless });
  if (!access.hasCredentials) return { team };
  const questions = questionRoutes(team, async (exchange) => ({
    caller: await access.identify(exchange),
    route: 'api',
  }));
  return { team, gate: { ...access.gate([questions]), onDraining: () => team.stopAwaitingOutcomes() } };
}

/**
 * Whether a server with a broken config should start all the same, and tell its clients what is wrong. It should not
 * if only that config could say who its clients are.
 */
async function canServeBroken(app: App, { http }: TransportSettings): Promise<boolean> {
  if (!http) return true;
  if (!isLoopback(http.host) && !process.env.BOWLINE_HTTP_TOKEN?.trim()) return false;
  const written = await loadConfigFile(app.flags.config, process.env).catch(() => undefined);
  const checked = await app.config().catch(() => undefined);
  const team = written?.data.team;
  const saysWho = isJsonObject(team) && Object.keys(team).some((key) => key !== 'second_approver');
  // A trusted project's config can name people too.
  return !saysWho && !checked?.project?.file.data.team;
}

export const command: Command = {
  async run({ app, flags }) {
    if (app.flags.continue || app.flags.resume) throw new UsageError('serve has no conversation to carry on.');
    const transport = transportSettings(flags);
    const serve = (service: Omit<Service, 'name' | 'version'>): Promise<void> =>
      serveService({ name: 'bowline', version: manifest.version, ...service }, transport, process.env);

    const opened = await open(app, transport).catch(async (error: unknown) => {
      if (await canServeBroken(app, transport)) return messageOf(error);
      throw error;
    });
    if (typeof opened === 'string') return serve({ connect: () => brokenHost(opened), fault: opened });
    const { team, gate } = opened;
    await serve({ connect: teamHosts(team, transport), gate }).finally(() => team.close());
  },
};
